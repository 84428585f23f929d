"""Where a project's history stands. A release keeps this, to tell later what has happened since."""

from typing import Any, TypedDict

from django.db.models import Exists, Max, OuterRef, Sum

from annotation.answers.rules import live_rules
from annotation.models import Project, Revision, ShelfWrite, Silver, Source


class Marks(TypedDict):
    """Each of `source`, `silver` and `gold` lists a batch, a split's name, and a stamp."""

    source: list[list[Any]]
    silver: list[list[Any]]
    gold: list[list[Any]]
    revision: int  # the newest that a person saved: they take turns, so ids commit in order
    undone: list[int]
    rules: list[int]


def current_marks(project: Project) -> Marks:
    revisions = Revision.objects.all()
    imported = revisions.filter(batch__project=project).values_list("batch", "item__split__name")
    return {
        "source": _writes(project, Source),
        "silver": _writes(project, Silver),
        "gold": list(map(list, imported.annotate(Max("pk")))),
        "revision": revisions.filter(batch=None).aggregate(newest=Max("pk"))["newest"] or 0,
        "undone": list(revisions.filter(undone_by__project=project).values_list("pk", flat=True)),
        "rules": [rule.pk for rule in live_rules(project).values()],
    }


def _writes(project: Project, table: type[Source | Silver]) -> list[list[Any]]:
    """A translation that is still running changes its stamp with each chunk."""
    batches = project.batches.filter(Exists(table.objects.filter(batch=OuterRef("pk"))))
    writes = ShelfWrite.objects.filter(batch__in=batches, split__in=project.splits.all())
    stamps = writes.values_list("batch", "split__name").annotate(Sum("stamp"))
    return [[batch, split, int(stamp)] for batch, split, stamp in stamps]
