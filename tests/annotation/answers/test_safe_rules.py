"""What holds for safe rules on any clusters."""

from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from annotation.answers.clusters import Cluster
from annotation.answers.collisions import label_owners
from annotation.answers.safe_rules import safe_rules
from annotation.language.answers import AnswerForms
from annotation.language.senses import Use
from annotation.models import AnswerRule

FORMS = AnswerForms("it", "si", "no")
NAMES = ["white", "blank", "small", "little", "door", "doors", "port"]
WORDS = [
    "bianco",
    "Bianca",
    "bianche.",
    "piccolo",
    "piccola",
    "porta",
    "la porta",
    "porte",
    "porto",
]
projects = st.dictionaries(st.sampled_from(NAMES), st.sets(st.sampled_from(WORDS), min_size=1))


def clusters_of(project, rules):
    found = []
    for name, words in project.items():
        forms, rule = dict.fromkeys(sorted(words), 1), rules.get(name)
        uses = [Use(form, FORMS.canonical(form, name)) for form in forms]
        labels = Counter(rule.label(use) if rule else use.form for use in uses)
        stored = rule and AnswerRule(english=name, senses=[vars(each) for each in rule.senses])
        found.append(Cluster(name, forms, {}, stored, labels, settled=False))
    return found


def colliding(clusters):
    return {pair for names in label_owners(clusters).values() for pair in combinations(names, 2)}


@given(projects)
def test_normalising_twice_equals_once_and_makes_no_new_collision(project):
    before = clusters_of(project, {})
    after = clusters_of(project, safe_rules(before, FORMS))
    assert safe_rules(after, FORMS) == {}
    assert colliding(after) <= colliding(before)


@given(projects)
def test_a_noun_keeps_its_gender_and_number(project):
    for cluster in clusters_of(project, safe_rules(clusters_of(project, {}), FORMS)):
        assert {"porta", "porte", "porto"} & set(cluster.forms) <= set(cluster.labels)
