"""Clusters: each English answer, with the forms that it was translated to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial

from annotation.answers.normalising import Normaliser
from annotation.answers.rules import live_rules
from annotation.catalogue import Keys, catalogue_of
from annotation.catalogue.shelves import Kind
from annotation.errors import Refused
from annotation.language.folding import fold
from annotation.language.senses import Rule, Use
from annotation.models import AnswerRule, Project, Split
from annotation.storage.caching import until_next_batch
from annotation.storage.texts import texts_of

RARE = 2  # The paper leaves alone answers with no more questions than this.


@dataclass
class Cluster:
    english: str
    forms: dict[str, int]  # the most frequent first
    kinds: list[Kind]
    stored: AnswerRule | None
    labels: dict[str, int]  # what the rule makes of the forms
    settled: bool

    @property
    def size(self) -> int:
        return sum(self.forms.values())


VIEWS: dict[str, tuple[str, Callable[[Cluster], bool]]] = {
    "open": ("To do", lambda cluster: not cluster.settled and cluster.size > RARE),
    "several": ("Several forms", lambda cluster: len(cluster.forms) > 1),
    "rare": ("Rare", lambda cluster: not cluster.settled and cluster.size <= RARE),
    "settled": ("Done", lambda cluster: cluster.settled),
    "all": ("All", lambda cluster: True),
}


def all_clusters(project: Project, split: Split | None = None) -> list[Cluster]:
    """The largest first. Validated items count too: their silver shows what the translator does."""
    rules = live_rules(project)
    clusters = []
    for english, forms, kinds in _census(project, split):
        stored = rules.get(english)
        labels = _labels(project, stored, forms, kinds) if stored else forms
        settled = stored is not None and _settles(project, stored, labels)
        clusters.append(Cluster(english, forms, kinds, stored, labels, settled))
    return clusters


def find_clusters(
    clusters: list[Cluster], view: str = "open", search: str = "", english: Collection[str] = ()
) -> list[Cluster]:
    """A search looks in every view, and puts exact matches first."""
    if english:
        return [cluster for cluster in clusters if cluster.english in english]
    if not (wanted := fold(search.strip())):
        return list(filter(VIEWS[view][1], clusters))
    words = {c.english: [fold(word) for word in (c.english, *c.forms, *c.labels)] for c in clusters}
    found = [c for c in clusters if any(wanted in word for word in words[c.english])]
    return sorted(found, key=lambda c: (fold(c.english) != wanted, wanted not in words[c.english]))


def answer_types(clusters: list[Cluster]) -> dict[str, int]:
    return {
        "english": len(clusters),
        "translated": len({form for cluster in clusters for form in cluster.forms}),
        "normalised": len({label for cluster in clusters for label in cluster.labels}),
    }


def unpaired_forms(project: Project, split: Split | None = None) -> Counter[str]:
    """The machine answers of the items that have no English, and so no cluster."""
    forms: Counter[str] = Counter()
    for kind, items in _usable(project, split):
        if kind.english is None:
            forms[kind.machine or ""] += items
    return forms


def cluster_items(project: Project, english: str) -> Keys:
    if not (kinds := [kind for kind, _ in _usable(project) if kind.english == english]):
        raise Refused(f"No translated item has the English answer '{english}'.")
    return catalogue_of(project).items_of(kinds)


def _usable(project: Project, split: Split | None = None) -> Iterator[tuple[Kind, int]]:
    census = catalogue_of(project).census.items()
    return (each for each in census if each[0].usable and (not split or each[0].split == split.pk))


def _census(project: Project, split: Split | None) -> list[tuple[str, dict[str, int], list[Kind]]]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    kinds = defaultdict(list)
    for kind, items in _usable(project, split):
        if kind.english is not None:
            counts[kind.english][kind.machine or ""] += items
            kinds[kind.english].append(kind)
    return [
        (
            english,
            dict(sorted(counts[english].items(), key=lambda f: (-f[1], f[0]))),
            kinds[english],
        )
        for english in sorted(counts, key=lambda english: (-counts[english].total(), english))
    ]


def _labels(
    project: Project, stored: AnswerRule, forms: dict[str, int], kinds: list[Kind]
) -> dict[str, int]:
    rule = stored.rule
    if rule.needs_items:
        count = partial(_labels_by_item, project, kinds, rule)
        splits = ".".join(sorted({str(kind.split) for kind in kinds}))
        return until_next_batch(project, f"labels-{stored.pk}-{splits}", count)
    labels: Counter[str] = Counter()
    for form, items in forms.items():
        plain = project.answer_forms.canonical(form, stored.english) if rule.senses else form
        labels[rule.label(Use(form, plain))] += items
    return dict(labels.most_common())


def _labels_by_item(project: Project, kinds: list[Kind], rule: Rule) -> dict[str, int]:
    uses = map(Normaliser(project, []).use, texts_of(catalogue_of(project).items_of(kinds)))
    return dict(Counter(map(rule.label, uses)).most_common())


def _settles(project: Project, stored: AnswerRule, labels: dict[str, int]) -> bool:
    """A safe change is enough where it leaves one label, with nothing plainly wrong."""
    if not stored.rule.is_automatic:
        return True
    label, *others = labels
    return not others and not project.answer_forms.grammar.lost_plural(stored.english, label)
