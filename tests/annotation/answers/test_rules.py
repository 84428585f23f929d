"""Answer rules: what they cover, and how they are kept."""

import uuid

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.answers.clusters import all_clusters, find_clusters
from annotation.answers.collisions import accept_collision, find_collisions
from annotation.answers.rules import set_rule, set_undone
from annotation.answers.safe_rules import accept_safe
from annotation.evaluation.experiments import order_evaluation
from annotation.formats.gqa import lxmert_record
from annotation.language.senses import Rule, Sense
from annotation.models import RuleChange
from tests.builders import (
    answers,
    english,
    exported,
    file_of,
    italian,
    load,
    load_pairs,
    release,
    run,
    save,
    text_of,
)

RULES = "/api/projects/gqa/rules/"
BATS = [
    ("What is the boy swinging?", "bat", "Cosa agita il ragazzo?", "mazza"),
    ("What animal is flying?", "bat", "Quale animale vola?", "mazza"),
    ("What hangs in the cave?", "bat", "Cosa pende nella grotta?", "Pipistrello"),
    ("What do the animals see?", "bat", "Cosa vedono gli animali?", "mazza"),
]


def labels(project, split="testdev"):
    return list(answers(exported(project, f"{split}.json")).values())


def test_a_rule_covers_later_items_and_never_validated_text(project, reviewer):
    save(project, reviewer, "q3", answer="bianca")
    set_rule(project, reviewer, "white", Rule("candido"))
    load(project, source=english(1, 9), target=italian(1, 9))
    best = answers(exported(project, "testdev.json"))
    assert (best["q3"], best["q6"], best["q9"], best["q1"]) == (
        "bianca",
        "candido",
        "candido",
        "nero",
    )
    assert text_of(project, "q6").silver_answer == "bianco"


@pytest.mark.parametrize(
    ("sense", "moved"),
    [
        (Sense("form", ("Pipistrello",), "pipistrello"), [2]),
        (Sense("words", ("ANIMAL", "grotta"), "pipistrello"), [1, 2]),
        (Sense("items", ("n1",), "pipistrello"), [1]),
        (Sense("type", ("choose",), "pipistrello"), [3]),
        (Sense("variants", (), "pipistrello"), [2]),
    ],
)
def test_a_sense_moves_what_its_preview_shows(empty_project, reviewer, client_of, sense, moved):
    load_pairs(empty_project, BATS)
    official = {"imageId": "p", "question": BATS[3][0], "answer": "bat"}
    load(empty_project, source={"n3": official | {"types": {"structural": "choose"}}})
    client = client_of(reviewer)
    rule = {"english": "bat", "canonical": "mazza", "senses": [vars(sense)]}
    moves, stays = client.post("/api/projects/gqa/clusters/preview/", rule).data["outcomes"]
    assert [each["question_id"] for each in moves["examples"]] == [f"n{n}" for n in moved]
    assert (moves["items"], stays["items"]) == (len(moved), 4 - len(moved))

    assert client.post(RULES, rule).status_code == 201
    assert labels(empty_project) == ["pipistrello" if n in moved else "mazza" for n in range(4)]
    [cluster] = client.get("/api/projects/gqa/clusters/?view=settled").data["results"]
    assert cluster["labels"] == {"pipistrello": len(moved), "mazza": 4 - len(moved)}


def test_a_typed_label_is_put_in_its_canonical_form(project, reviewer, client_of):
    for typed, label in [("Candida.", "candido"), ("la pianta", "pianta"), ("arancia", "arancia")]:
        stored = client_of(reviewer).post(RULES, {"english": "white", "canonical": typed})
        assert stored.data["canonical"] == label


def test_a_chosen_item_is_an_exception_to_an_earlier_sense(empty_project, reviewer):
    load_pairs(empty_project, BATS)
    senses = (Sense("form", ("mazza",), "mazza"), Sense("items", ("n1",), "pipistrello"))
    set_rule(empty_project, reviewer, "bat", Rule("", senses))
    assert labels(empty_project) == ["mazza", "pipistrello", "Pipistrello", "mazza"]


def test_a_repeated_save_is_stored_once_and_a_stale_one_is_a_conflict(
    project, reviewer, admin, client_of
):
    first = {"english": "white", "canonical": "candido", "save_id": uuid.uuid4()}
    stored = [client_of(reviewer).post(RULES, first).data["id"] for _ in range(2)]
    assert (stored[0], RuleChange.objects.count()) == (stored[1], 1)
    assert client_of(reviewer).post(RULES, first | {"canonical": "x"}).status_code == 400

    other = {"english": "white", "canonical": "latteo"}
    conflict = client_of(admin).post(RULES, other)
    assert (conflict.status_code, conflict.data["current"]["author"]) == (409, "reviewer")
    assert client_of(admin).post(RULES, other | {"base_rule": stored[0]}).status_code == 201
    assert "latteo" in labels(project)


@pytest.mark.parametrize(
    "sense",
    [
        {"by": "form", "values": [" "], "canonical": "x"},
        {"by": "form", "values": ["a"], "canonical": "."},
        {"by": "colour", "values": ["a"], "canonical": "x"},
        {"by": "words", "values": ["a"], "canonical": " "},
    ],
)
def test_a_bad_sense_is_refused(project, reviewer, client_of, sense):
    assert (
        client_of(reviewer).post(RULES, {"english": "white", "senses": [sense]}).status_code == 400
    )
    assert not RuleChange.objects.exists()


texts = st.sampled_from(["bianco", "nera", "=1+1", "è"])
senses = st.builds(
    Sense, st.sampled_from(["form", "words", "items"]), st.sampled_from([("q1",), ("cup",)]), texts
)
rules = st.builds(Rule, texts | st.just(""), st.lists(senses, max_size=2).map(tuple))


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(name=st.sampled_from(["white", "black"]), kept=rules, tried=rules)
def test_undo_restores_the_same_release(project, reviewer, name, kept, tried):
    set_rule(project, reviewer, name, kept)
    before = release(project).manifest
    change = project.rule_changes.filter(pk=set_rule(project, reviewer, name, tried).change_id)
    after = release(project).manifest
    assert (after["rule_version"] == before["rule_version"]) == (kept == tried)
    set_undone(project, reviewer, change)
    assert release(project).manifest == before
    set_undone(project, reviewer, change, undone=False)
    assert release(project).manifest == after


def test_a_changed_rule_reaches_the_vocabulary_and_an_ending_does_not(empty_project, reviewer):
    load(empty_project, "train", source=english(), target=italian())
    revision = save(empty_project, reviewer, "q1", answer="nera")
    assert (revision.answer, revision.canonical) == ("nera", "nero")
    for label in ("candido", "latteo"):
        set_rule(empty_project, reviewer, "white", Rule(label))
        assert exported(empty_project, "trainval_label2ans.json") == [label, "nero", "rosso"]


def test_a_collision_is_resolved_or_accepted_and_opens_again_when_an_answer_joins(
    empty_project, reviewer
):
    def collisions():
        found = find_collisions(empty_project, all_clusters(empty_project))
        return {each.label: (each.lost_plural, bool(each.accepted)) for each in found}

    def pairs(*names):
        return [("What?", source, "Cosa?", target) for source, target in names]

    load_pairs(
        empty_project,
        pairs(("woman", "donna"), ("women", "donna"), ("couch", "divano"), ("sofa", "divano")),
    )
    assert collisions() == {"donna": (True, False), "divano": (False, False)}
    set_rule(empty_project, reviewer, "women", Rule("donne"))
    accept_collision(empty_project, reviewer, "divano")
    assert collisions() == {"divano": (False, True)}
    load_pairs(empty_project, pairs(("bench", "divano")), start=4)
    assert collisions() == {"divano": (False, False)}


def test_safe_rules_merge_only_variants_and_leave_senses_for_a_person(empty_project, reviewer):
    forms = {
        "white": {"bianca": "bianco", "Bianche.": "bianco", "bianco": "bianco"},
        "dog": {"il cane": "cane", "cane": "cane", "cani": "cani"},
        "short": {"corta": "corto", "bassi": "basso", "corto": "corto"},
        "girl": {"ragazza": "ragazza", "La ragazza": "ragazza"},
        "door": {"porta": "porta"},
        "plant": {"pianta": "pianta"},
        "blank": {"bianchi": "bianchi"},  # would collide with white
        "yes": {"Sì": "si"},
    }
    rows = [("What?", name, "Cosa?", form) for name in forms for form in forms[name]]
    load_pairs(empty_project, rows)
    accepted = accept_safe(empty_project, reviewer)
    best = answers(exported(empty_project, "testdev.json"))
    assert [best[f"n{n}"] for n in range(len(rows))] == [forms[r[1]][r[3]] for r in rows]
    assert (accepted.before, accepted.after) == (15, 10)
    assert [each.english for each in find_clusters(all_clusters(empty_project))] == ["dog", "short"]

    later = [("What?", "white", "Cosa?", form) for form in ("BIANCHI", "latteo")]
    load_pairs(empty_project, later, start=90)
    best = answers(exported(empty_project, "testdev.json"))
    assert (best["n90"], best["n91"]) == ("bianco", "latteo")


def test_safe_rules_leave_a_persons_rule_alone(empty_project, reviewer):
    load_pairs(empty_project, [("What?", "white", "Cosa?", "Bianca")])
    set_rule(empty_project, reviewer, "white", Rule())
    assert accept_safe(empty_project, None).change is None
    assert labels(empty_project) == ["Bianca"]


def test_the_agreeing_form_is_filled_in_from_the_rule_but_gold_stays(project, reviewer, client_of):
    set_rule(project, reviewer, "white", Rule("candido"))
    save(project, reviewer, "q1", answer="nero")
    item = "/api/projects/gqa/items/{}/".format
    assert client_of(reviewer).get(item("q3")).data["prefill"] == {
        "question": "Di che colore è la tazza 3?",
        "answer": "candida",
        "reason": "Agrees with “la tazza”",
        "noun": "la tazza",
        "inflects": True,
        "uninflected": "candido",
        "forms": ["candida", "bianco", "candido", "candidi", "candide"],
    }
    assert client_of(reviewer).get(item("q1")).data["prefill"]["answer"] == "nero"


def test_gold_that_does_not_agree_is_listed_until_it_is_judged_again(project, reviewer, client_of):
    def listed():
        found = client_of(reviewer).get("/api/projects/gqa/items/?flag=disagrees").data["results"]
        return [each["question_id"] for each in found]

    agreeing = lxmert_record("q3", "p1", "Di che colore è la tazza?", "bianca")
    load(project, gold=[*italian(2), agreeing])
    assert listed() == ["q1", "q2"]
    leased = client_of(reviewer).post(
        "/api/projects/gqa/queue/", {"filters": {"flag": "disagrees"}}
    )
    assert [each["prefill"]["answer"] for each in leased.data["items"]] == ["nera", "rossa"]
    save(project, reviewer, "q1", answer="nera")
    save(project, reviewer, "q2")
    assert listed() == []


def test_clusters_take_the_same_queries_however_many_there_are(
    empty_project, reviewer, client_of, django_assert_max_num_queries
):
    load_pairs(empty_project, [("What?", f"a{n % 30}", "Cosa?", f"b{n}") for n in range(90)])
    client = client_of(reviewer)
    with django_assert_max_num_queries(18):
        assert client.get("/api/projects/gqa/clusters/").data["count"] == 30


def test_answers_are_inflected_for_the_api_and_before_scoring(project, ann, client_of):
    pairs = [{"question": "Di che colore sono le tende?", "answer": "bianco"}]
    assert client_of(ann).post("/api/inflections/", {"items": pairs}).data["answers"] == ["bianche"]
    refused = client_of(ann).post("/api/inflections/", {"language": "de", "items": pairs})
    assert "no grammar for German" in refused.data["detail"]

    load(project, gold=[lxmert_record("q3", "p1", "Di che colore è la tazza?", "bianca")])
    predictions = file_of({"q3": "bianco"})
    for inflect in (False, True):
        order = order_evaluation(project, "testdev", predictions=predictions, inflect=inflect)
        assert run(order)["correct"] == inflect
