"""Each item's current English, silver and gold text. Pages, jobs and releases all read this."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Case, FilteredRelation, OuterRef, Q, QuerySet, Subquery, When

from annotation.models import Item, Revision, Silver
from annotation.models.batches import pending_batches


class ItemText(NamedTuple):
    """A part that the item lacks is None in all its fields."""

    pk: int
    question_id: str
    image_id: str
    split_id: int
    type: str | None
    source_question: str | None
    source_answer: str | None
    silver_id: int | None
    silver_question: str | None
    silver_answer: str | None
    silver_method: str | None
    silver_origin: str | None
    revision_id: int | None
    gold_question: str | None
    gold_answer: str | None
    canonical: str | None
    chosen_by: str | None


def with_texts(items: QuerySet[Item]) -> QuerySet[Item]:
    """Lets a query name `english`, `official`, `machine` and `gold`."""
    return items.annotate(
        english=FilteredRelation("source", condition=~Q(source__batch__in=pending_batches())),
        official=FilteredRelation("details", condition=~Q(details__batch__in=pending_batches())),
        machine=FilteredRelation("silvers", condition=Q(silvers__pk=_first(Silver, "-pk", "pk"))),
        gold=FilteredRelation("revisions", condition=Q(revisions__pk=_first(Revision, "-pk", "pk"))),
    )


def read_texts(items: QuerySet[Item]) -> Iterator[ItemText]:
    """Stream a query that went through `with_texts`."""
    rows = items.values_list(
        "pk",
        "question_id",
        "image_id",
        "split_id",
        "official__type",
        "english__question",
        "english__answer",
        "machine__pk",
        "machine__question",
        "machine__answer",
        "machine__method",
        "machine__batch__origin",
        "gold__pk",
        "gold__question",
        "gold__answer",
        "gold__canonical",
        # Looking an item up again does not make its first choice any less random.
        Case(When(gold__pk__isnull=False, then=_first(Revision, "pk", "route"))),
    )
    return map(ItemText._make, rows.iterator(chunk_size=2000))


def _first(model: type[Silver | Revision], order: str, field: str) -> Subquery:
    return Subquery(model.objects.filter(item=OuterRef("pk")).order_by(order).values(field)[:1])
