"""Each item's current English, silver and revised text. Pages, jobs and releases all read this."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.db.models import (
    Case,
    Exists,
    FilteredRelation,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.lookups import Exact

from annotation.chunking import chunks
from annotation.models import Item, Project, Revision, Route, SampleItem, Silver
from annotation.models.batches import pending_batches
from annotation.storage.prepared import prepared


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
    revision_state: str | None
    revised_question: str | None
    revised_answer: str | None
    canonical: str | None
    chosen_by: str | None

    @property
    def state(self) -> str:
        return self.revision_state or ("silver" if self.silver_id else "untranslated")


def with_texts(items: QuerySet[Item]) -> QuerySet[Any]:
    """Lets a query name `english`, `official`, `machine` and `latest`, the newest revision."""
    silvers = Silver.objects.filter(item=OuterRef("pk"))
    return items.annotate(
        english=FilteredRelation("source", condition=~Q(source__batch__in=pending_batches())),
        official=FilteredRelation("details", condition=~Q(details__batch__in=pending_batches())),
        machine=FilteredRelation("silvers", condition=Q(silvers__pk=_newest(silvers))),
        latest=FilteredRelation("revisions", condition=Q(revisions__pk=_newest(live_revisions()))),
    )


def translated(items: QuerySet[Item]) -> QuerySet[Any]:
    """Those with English and a usable machine text."""
    usable = [method for method in Silver.Method if method != Silver.Method.FAILED]
    return with_texts(items).filter(english__pk__isnull=False, machine__method__in=usable)


def has_silver() -> Exists:
    """Whether the outer query's item has a machine translation."""
    return Exists(Silver.objects.filter(item=OuterRef("pk")))


def revisions_in(project: Project) -> QuerySet[Revision]:
    """Named through its batch, the project does not tempt the database to scan all its items."""
    return Revision.objects.filter(item__batch__project=project)


def live_revisions() -> QuerySet[Revision]:
    """Those of the outer query's item that were not undone."""
    return Revision.objects.filter(item=OuterRef("pk"), undone_by=None)


def latest_revisions() -> QuerySet[Revision]:
    """Each item's newest that was not undone."""
    live = Revision.objects.filter(undone_by=None)
    return live.filter(~Exists(live.filter(item=OuterRef("item"), pk__gt=OuterRef("pk"))))


def revised_items(project: Project) -> QuerySet[Any]:
    """Found from the revisions, which are few, not from the items, which are many."""
    revised = Revision.objects.values("item")
    return with_texts(Item.objects.filter(pk__in=revised, batch__project=project))


def read_texts(items: QuerySet[Any]) -> Iterator[ItemText]:
    """Stream a query that went through `with_texts`."""
    return map(ItemText._make, _text_rows(items).iterator(chunk_size=2000))


def texts_of(pks: Iterable[int]) -> Iterator[ItemText]:
    """Of any number of items, in the order of their keys if those come sorted."""
    for some in chunks(map(int, pks), 5000):
        yield from map(ItemText._make, _texts_among(some))


def _text_rows(items: QuerySet[Any]) -> QuerySet[Any]:
    first_route = Subquery(live_revisions().order_by("pk").values("route")[:1])
    sampled = Exists(SampleItem.objects.filter(item=OuterRef("pk")))
    chosen_by = Case(
        When(latest__pk=None, then=None),
        # Only the changed rows of a spreadsheet come back, so they are never random.
        When(Exact(first_route, Route.EDITS.value), then=first_route),
        # Looking an item up again does not make its first choice any less random.
        When(sampled, then=Value(Route.SAMPLE.value)),
        default=first_route,
    )
    return items.values_list(
        *("pk", "question_id", "image_id", "split_id", "official__type"),
        *("english__question", "english__answer"),
        *("machine__pk", "machine__question", "machine__answer", "machine__method"),
        "machine__batch__origin",
        *("latest__pk", "latest__state", "latest__question", "latest__answer", "latest__canonical"),
        chosen_by,
    )


@prepared
def _texts_among(pks: list[int]) -> QuerySet[Any]:
    return _text_rows(with_texts(Item.objects.filter(pk__among=pks)).order_by("pk"))


def _newest(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.order_by("-pk").values("pk")[:1])
