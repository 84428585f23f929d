"""The paper's two tables: each split's counts, and the most frequent answers in both languages.

Answers are the machine's, with or without the answer rules, so no request reads an item.
"""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from annotation.catalogue import catalogue_of
from annotation.clusters import Cluster, all_clusters, unpaired_forms
from annotation.models import Project
from annotation.projects import get_split
from annotation.stats import project_stats, until_next_batch

TOP = 50
SUMMED = ("items", "silver", "validated")

Translations = Mapping[str, Mapping[str, int]]  # items, by English answer and by what it became


def statistics(project: Project, split: str | None = None) -> dict[str, Any]:
    """`split` narrows the frequent answers. The counts are always every split's."""
    chosen = get_split(project, split).name if split else None
    changes = project.rule_changes.filter(undone_at=None).values_list("pk", flat=True)
    inputs = repr([chosen, project.yes_word, project.no_word, *changes])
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
    pairs = [(-n, english, to) for english, made in translations.items() for to, n in made.items()]
    renamed, taken, kept = set(), set(), 0
    for fewer, english, label in sorted(pairs):
        if english not in renamed and label not in taken:
            renamed.add(english)
            taken.add(label)
            kept -= fewer
    return kept / -sum(pair[0] for pair in pairs) if pairs else None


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
    forms: dict[str, Counter[str]] = {cluster.english: Counter() for cluster in clusters}
    labels: dict[str, Counter[str]] = {cluster.english: Counter() for cluster in clusters}
    target: Counter[str] = Counter()
    for cluster in clusters:
        forms[cluster.english].update(cluster.forms)
        labels[cluster.english].update(cluster.labels)
        target.update(cluster.labels)
    source = _top({english: made.total() for english, made in labels.items()})
    for row in source:
        usual = _top(labels[row["answer"]])[0]["answer"]
        row |= {"translation": usual, "translation_items": target[usual]}
    return {
        "items": target.total(),
        "kept": kept_share(labels),
        "kept_before_rules": kept_share(forms),
        "source": source,
        "target": _top(target),
    }


def _top(counts: Mapping[str, int]) -> list[dict[str, Any]]:
    ranked = sorted(counts, key=lambda answer: (-counts[answer], answer))
    return [{"answer": answer, "items": counts[answer]} for answer in ranked[:TOP]]
