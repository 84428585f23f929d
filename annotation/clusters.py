"""Clusters: each English answer, with the forms that it was translated to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db.models import Count, F, Max, Min, QuerySet

from annotation.errors import Refused
from annotation.language.folding import fold
from annotation.language.senses import Rule, Use
from annotation.models import AnswerRule, Project
from annotation.normalising import Normaliser
from annotation.rules import live_rules
from annotation.stats import until_next_batch
from annotation.texts import read_texts, translated

RARE = 2  # The paper leaves alone answers with no more questions than this.


@dataclass
class Cluster:
    english: str
    forms: dict[str, int]  # the most frequent first
    examples: dict[str, list[int]]  # a few items of each form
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


def all_clusters(project: Project) -> list[Cluster]:
    """The largest first. Validated items count too: their silver shows what the translator does."""
    rules = live_rules(project)
    census = until_next_batch(project, "clusters", lambda: _census(project))
    clusters = []
    for english, (forms, examples) in census.items():
        stored = rules.get(english)
        labels = _labels(project, stored, forms) if stored else forms
        settled = stored is not None and _settles(project, stored, labels)
        clusters.append(Cluster(english, forms, examples, stored, labels, settled))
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


def cluster_items(project: Project, english: str) -> QuerySet[Any]:
    items = translated(project.items.all()).filter(source__answer=english)
    if not items.exists():
        raise Refused(f"No translated item has the English answer '{english}'.")
    return items


def _census(project: Project) -> dict[str, tuple[dict[str, int], dict[str, list[int]]]]:
    # The first and last item of each third of a form are its examples, found in the same scan.
    groups = (
        translated(project.items.all())
        .annotate(third=F("pk") % 3)
        .values_list("english__answer", "machine__answer", "third")
        .annotate(Count("pk"), Min("pk"), Max("pk"))
    )
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    examples: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for english, form, _, count, first, last in sorted(groups):
        counts[english][form] += count
        examples[english].setdefault(form, []).extend(dict.fromkeys([first, last]))
    by_size = sorted(counts, key=lambda english: -counts[english].total())
    return {
        english: (dict(counts[english].most_common()), examples[english]) for english in by_size
    }


def _labels(project: Project, stored: AnswerRule, forms: dict[str, int]) -> dict[str, int]:
    rule = stored.rule
    if rule.needs_items:
        count = partial(_labels_by_item, project, stored.english, rule)
        return until_next_batch(project, f"labels-{stored.pk}", count)
    labels: Counter[str] = Counter()
    for form, items in forms.items():
        plain = project.answer_forms.canonical(form, stored.english) if rule.senses else form
        labels[rule.label(Use(form, plain))] += items
    return dict(labels.most_common())


def _labels_by_item(project: Project, english: str, rule: Rule) -> dict[str, int]:
    uses = map(Normaliser(project, []).use, read_texts(cluster_items(project, english)))
    return dict(Counter(map(rule.label, uses)).most_common())


def _settles(project: Project, stored: AnswerRule, labels: dict[str, int]) -> bool:
    """A safe change is enough where it leaves one label, with nothing plainly wrong."""
    if not stored.rule.is_automatic:
        return True
    label, *others = labels
    return not others and not project.answer_forms.grammar.lost_plural(stored.english, label)
