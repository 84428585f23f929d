"""Keeping an overlap item's first judgement from whoever may give the second."""

from typing import Any

from django.db.models import Count, Exists, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.models import Item, Project, SampleItem, State, User
from annotation.storage.texts import live_revisions, with_texts


def count_of(rows: QuerySet[Any], column: str) -> Coalesce:
    """How many values of a column the outer query's item has in these rows."""
    counted = rows.values("item").annotate(number=Count(column, distinct=True)).values("number")
    return Coalesce(Subquery(counted), 0)


def judges() -> Coalesce:
    return count_of(live_revisions(), "author")


def half_judged(project: Project, hidden_from: User | None = None) -> QuerySet[Any]:
    """The keys of the items that wait for a second opinion; with a person, for theirs."""
    open_overlap = SampleItem.objects.filter(
        sample__split__project=project, sample__is_open=True, overlap=True
    )
    items = with_texts(Item.objects.filter(pk__in=open_overlap.values("item")))
    if hidden_from:
        items = items.filter(~Exists(live_revisions().filter(author=hidden_from)))
    return items.alias(judges=judges()).filter(judges=1, latest__state=State.GOLD).values("pk")
