"""The paper's two tables: each split's counts, and the most frequent answers in both languages.

Answers are the machine's, with or without the answer rules, so no request reads an item.
"""

import hashlib
from collections import Counter
from dataclasses import asdict
from typing import Any

from annotation.administration.projects import get_split
from annotation.answers.clusters import Cluster, all_clusters, unpaired_forms
from annotation.catalogue import catalogue_of
from annotation.measures.counts import project_stats
from annotation.models import Project
from annotation.storage.caching import until_next_batch

TOP = 50
SUMMED = ("items", "silver", "validated")

Translations = Counter[tuple[str, str]]  # items, by English answer and by what it became


def statistics(project: Project, split: str | None = None) -> dict[str, Any]:
    """`split` narrows the frequent answers. The counts are always every split's."""
    chosen = get_split(project, split).name if split else None
    changes = project.rule_changes.filter(undone_at=None).values_list("pk", flat=True)
    inputs = repr([chosen, *changes])
    key = f"statistics-{hashlib.sha256(inputs.encode()).hexdigest()}"
    types, total, answers = until_next_batch(project, key, lambda: _under_rules(project, chosen))
    splits = {
        name: asdict(counts) | {"normalised_answers": types.get(name, 0)}
        for name, counts in project_stats(project).items()
    }
    sums = {field: sum(counts[field] for counts in splits.values()) for field in SUMMED}
    return {"splits": splits, "total": sums | total, "answers": answers}


def kept_share(translations: Translations) -> float | None:
    """The share of items that agree with one renaming of the answers, no two to the same label.

    An answer that splits or merges lowers it. The two distributions overlap by at least this.
    """
    renamed, taken, kept = set(), set(), 0
    for (english, label), items in _ranked(translations):
        if english not in renamed and label not in taken:
            renamed.add(english)
            taken.add(label)
            kept += items
    return kept / translations.total() if translations else None


def _under_rules(
    project: Project, chosen: str | None
) -> tuple[dict[str, int], dict[str, int], dict[str, Any]]:
    """Each split's number of labels, what is distinct over all splits, and the frequent answers."""
    labels: dict[str, set[str]] = {}
    compared: list[Cluster] = []
    for split in project.splits.all():
        clusters = all_clusters(project, split)
        labels[split.name] = set(unpaired_forms(project, split)).union(
            *(c.labels for c in clusters)
        )
        compared += clusters if chosen in (None, split.name) else []
    catalogue = catalogue_of(project)
    total = {
        "images": len(catalogue.image_ids(catalogue.where(bool))),
        "source_answers": len({kind.english for kind in catalogue.census} - {None}),
        "target_answers": len({kind.machine for kind in catalogue.census if kind.usable}),
        "normalised_answers": len(set().union(*labels.values())),
    }
    types = {name: len(each) for name, each in labels.items()}
    return types, total, {"split": chosen, **_frequent_answers(compared)}


def _frequent_answers(clusters: list[Cluster]) -> dict[str, Any]:
    """Among the items that have both texts, so that both sides count the same items."""
    forms: Translations = Counter()
    labels: Translations = Counter()
    source: Counter[str] = Counter()
    target: Counter[str] = Counter()
    for cluster in clusters:
        for form, items in cluster.forms.items():
            forms[cluster.english, form] += items
        for label, items in cluster.labels.items():
            labels[cluster.english, label] += items
            source[cluster.english] += items
            target[label] += items
    usual = dict(pair for pair, _ in reversed(_ranked(labels)))
    return {
        "items": target.total(),
        "kept": kept_share(labels),
        "kept_before_rules": kept_share(forms),
        "source": [
            {"answer": answer, "items": items}
            | {"translation": usual[answer], "translation_items": target[usual[answer]]}
            for answer, items in _ranked(source)[:TOP]
        ],
        "target": [{"answer": answer, "items": items} for answer, items in _ranked(target)[:TOP]],
    }


def _ranked(counts: Counter[Any]) -> list[tuple[Any, int]]:
    """The most frequent first, and equals in alphabetical order."""
    return sorted(counts.items(), key=lambda each: (-each[1], each[0]))
