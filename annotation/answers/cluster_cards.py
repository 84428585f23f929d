"""What a person needs in order to decide a cluster, or to split it."""

from collections import Counter
from typing import NamedTuple

from annotation.answers.clusters import Cluster, cluster_items
from annotation.answers.normalising import Normaliser
from annotation.catalogue import Catalogue, catalogue_of
from annotation.language.grammar import Proposal
from annotation.language.senses import Rule
from annotation.models import Project, User
from annotation.review.cards import Card, item_cards
from annotation.storage.texts import texts_of

FORMS_WITH_EXAMPLES = 9
EXAMPLES = 8


class Form(NamedTuple):
    text: str
    canonical: str
    items: int
    examples: list[Card]


class ClusterCard(NamedTuple):
    cluster: Cluster
    forms: list[Form]
    proposal: Proposal
    shared_with: dict[str, list[str]]  # for each label in sight, the other answers that have it


class Outcome(NamedTuple):
    """The items that one sense takes or, for the last outcome, that none does."""

    items: int
    examples: list[Card]


def cluster_cards(
    project: Project, clusters: list[Cluster], owners: dict[str, list[str]], viewer: User
) -> list[ClusterCard]:
    """With the same few queries however many there are."""
    catalogue = catalogue_of(project)
    chosen = [_choose_examples(catalogue, cluster) for cluster in clusters]
    cards = _cards(project, [pk for each in chosen for pks in each.values() for pk in pks], viewer)
    plain = project.answer_forms.canonical
    result = []
    for cluster, examples in zip(clusters, chosen, strict=True):
        forms = [
            Form(
                text,
                plain(text, cluster.english),
                count,
                [cards[pk] for pk in examples.get(text, []) if pk in cards],
            )
            for text, count in cluster.forms.items()
        ]
        proposal = _propose(project, cluster, forms)
        others = {
            label: [english for english in owners.get(label, []) if english != cluster.english]
            for label in [proposal.canonical, *(form.canonical for form in forms), *cluster.labels]
        }
        shared_with = {label: names for label, names in others.items() if names}
        result.append(ClusterCard(cluster, forms, proposal, shared_with))
    return result


def preview(
    project: Project, english: str, rule: Rule, viewer: User, limit: int
) -> tuple[list[Outcome], list[str]]:
    """What a rule would do, and the question types in the cluster."""
    normaliser = Normaliser(project, [])
    senses = [*rule.senses, None]
    pks: list[list[int]] = [[] for _ in senses]
    types: Counter[str] = Counter()
    for text in texts_of(cluster_items(project, english)):
        use = normaliser.use(text)
        pks[senses.index(rule.sense_of(use))].append(text.pk)
        types[use.type] += 1
    cards = _cards(project, [pk for taken in pks for pk in taken[:limit]], viewer)
    outcomes = [Outcome(len(taken), [cards[pk] for pk in taken[:limit]]) for taken in pks]
    return outcomes, [name for name, _ in types.most_common() if name]


def _cards(project: Project, pks: list[int], viewer: User) -> dict[int, Card]:
    return {card.text.pk: card for card in item_cards(project, pks, viewer)}


def _choose_examples(catalogue: Catalogue, cluster: Cluster) -> dict[str, list[int]]:
    """Spread over each form's items, since neighbours are often alike."""
    forms = list(cluster.forms)[:FORMS_WITH_EXAMPLES]
    count = min(max(EXAMPLES // len(forms), 2), 6)
    chosen = {}
    for form in forms:
        pks = catalogue.items_of(kind for kind in cluster.kinds if kind.machine == form)
        chosen[form] = pks[:: max(len(pks) // count, 1)][:count].tolist()
    return chosen


def _propose(project: Project, cluster: Cluster, forms: list[Form]) -> Proposal:
    if word := project.answer_forms.fixed.get(cluster.english.strip().lower()):
        return Proposal(word, f"The project's word for {cluster.english}")
    questions = [card.text.silver_question or "" for form in forms for card in form.examples]
    return project.answer_forms.grammar.propose(cluster.english, cluster.forms, questions)
