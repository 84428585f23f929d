"""A project's counts, by split."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from django.core.cache import cache
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotation.blindness import half_judged
from annotation.models import Details, Item, Photo, Project, Revision, Silver, Split, State
from annotation.rules import live_rules
from annotation.texts import with_texts

T = TypeVar("T")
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
    revised = revised_items(project).values_list("split")
    validated = dict(revised.filter(latest__state=State.GOLD).annotate(Count("pk")))
    revisions = dict(revised.annotate(Count("revisions")))
    bulk = until_next_batch(
        project, "counts", lambda: {split.pk: _bulk_counts(split) for split in project.splits.all()}
    )
    return {
        split.name: SplitStats(
            role=split.role,
            validated=validated.get(split.pk, 0),
            revisions=revisions.get(split.pk, 0),
            **bulk[split.pk],
        )
        for split in project.splits.filter(pk__in=bulk)
    }


def item_count(project: Project) -> int:
    return until_next_batch(project, "items", project.items.count)


def revised_items(project: Project) -> QuerySet[Any]:
    """Found from the revisions, which are few, not from the items, which are many."""
    revised = Revision.objects.values("item")
    return with_texts(Item.objects.filter(pk__in=revised, batch__project=project))


def answer_vocabulary(project: Project) -> list[str]:
    """The rules' labels, then machine and validated answers, the most frequent first."""
    silver = Silver.objects.filter(batch__project=project)
    typed = Revision.objects.filter(item__project=project, undone_by=None, state=State.GOLD)
    typed = typed.exclude(item__in=half_judged(project))
    machine = until_next_batch(project, "answers", lambda: _by_frequency(silver, "answer"))
    labels = {label for row in live_rules(project).values() for label in row.rule.labels}
    ranked = [answer for answer in machine if answer in labels]
    return list(
        dict.fromkeys([*ranked, *sorted(labels), *machine, *_by_frequency(typed, "answer")])
    )


def question_types(project: Project) -> list[str]:
    details = Details.objects.filter(batch__project=project)
    return until_next_batch(project, "types", lambda: _by_frequency(details, "type"))


def _by_frequency(rows: QuerySet[Any], field: str) -> list[str]:
    counted = rows.values_list(field).annotate(count=Count("pk")).order_by("-count", field)
    return [value for value, _ in counted[:MOST_VALUES] if value.strip()]


def until_next_batch(project: Project, name: str, count: Callable[[], T]) -> T:
    """Counting a million rows takes seconds, and only imports and translations change them."""
    version = Project.objects.values_list("bulk_version", flat=True).get(pk=project.pk)
    return cast(T, cache.get_or_set(f"{name}-{project.pk}", count, None, version=version))


def _bulk_counts(split: Split) -> dict[str, int]:
    counts = with_texts(split.items.all()).aggregate(
        items=Count("pk"),
        images=Count("image_id", distinct=True),
        source=Count("english__pk"),
        silver=Count("machine__pk"),
        untranslated=Count("english__pk", filter=Q(machine__pk=None)),
        source_answers=Count("english__answer", distinct=True),
        target_answers=Count("machine__answer", distinct=True, filter=~Q(machine__method="failed")),
    )
    photo = Photo.objects.filter(project=split.project_id, image_id=OuterRef("image_id"))
    missing = split.items.filter(~Exists(photo)).values("image_id").distinct()
    return counts | {"images_missing": missing.count()}
