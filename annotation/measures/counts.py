"""A project's counts, by split."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from django.db.models import Count

from annotation.answers.rules import live_rules
from annotation.catalogue import catalogue_of
from annotation.catalogue.standings import standings_of
from annotation.models import Photo, Project, Revision, State
from annotation.review.blindness import half_judged
from annotation.storage.caching import until_next_batch

MOST_VALUES = 4000


@dataclass
class SplitStats:
    role: str
    items: int
    images: int
    images_missing: int
    source: int
    silver: int
    untranslated: int
    validated: int
    revisions: int
    source_answers: int
    target_answers: int


def project_stats(project: Project) -> dict[str, SplitStats]:
    catalogue = catalogue_of(project)
    standings = standings_of(project, catalogue)
    gold = standings.having(State.GOLD)
    bulk = until_next_batch(project, "counts", lambda: _bulk_counts(project))
    return {
        split.name: SplitStats(
            role=split.role,
            validated=int(np.count_nonzero(gold & catalogue.of_split(split.pk))),
            revisions=int(standings.revisions.sum(where=catalogue.of_split(split.pk))),
            **bulk[split.pk],
        )
        for split in project.splits.filter(pk__in=bulk)
    }


def item_count(project: Project) -> int:
    return len(catalogue_of(project).pks)


def answer_vocabulary(project: Project) -> list[str]:
    """The rules' labels, then machine and validated answers, the most frequent first."""
    typed = Revision.objects.filter(item__project=project, undone_by=None, state=State.GOLD)
    typed = typed.exclude(item__in=half_judged(project))
    machine = _by_frequency(_census_of(project, "machine"))
    labels = {label for row in live_rules(project).values() for label in row.rule.labels}
    ranked = [answer for answer in machine if answer in labels]
    validated = _by_frequency(dict(typed.values_list("answer").annotate(Count("pk"))))
    return list(dict.fromkeys([*ranked, *sorted(labels), *machine, *validated]))


def question_types(project: Project) -> list[str]:
    return _by_frequency(_census_of(project, "type"))


def _census_of(project: Project, field: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for kind, items in catalogue_of(project).census.items():
        counts[getattr(kind, field) or ""] += items
    return counts


def _by_frequency(counts: Mapping[str, int]) -> list[str]:
    ranked = sorted(counts, key=lambda value: (-counts[value], value))
    return [value for value in ranked[:MOST_VALUES] if value.strip()]


def _bulk_counts(project: Project) -> dict[int, dict[str, int]]:
    catalogue = catalogue_of(project)
    photos = set(Photo.objects.filter(project=project).values_list("image_id", flat=True))

    def of_split(split: int) -> dict[str, int]:
        kinds = {kind: items for kind, items in catalogue.census.items() if kind.split == split}
        english = [kind for kind in kinds if kind.english is not None]
        images = catalogue.image_ids(catalogue.of_split(split))
        return {
            "items": sum(kinds.values()),
            "images": len(images),
            "images_missing": len(set(images) - photos),
            "source": sum(kinds[kind] for kind in english),
            "silver": sum(kinds[kind] for kind in kinds if kind.method),
            "untranslated": sum(kinds[kind] for kind in english if not kind.method),
            "source_answers": len({kind.english for kind in english}),
            "target_answers": len({kind.machine for kind in kinds if kind.usable}),
        }

    return {split.pk: of_split(split.pk) for split in project.splits.all()}
