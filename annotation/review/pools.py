"""The items that want a person's judgement, in the order in which they are served."""

from collections.abc import Callable, Container, Iterable
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import Exists, QuerySet, Value

from annotation.catalogue import Catalogue, Mask, catalogue_of
from annotation.catalogue.standings import standings_of
from annotation.evaluation.tainted import seen_by
from annotation.models import Item, Project, Route, SplitRole, State, User
from annotation.review.browsing import matching
from annotation.review.sample_work import open_sample_members, open_work, wanting_judgement
from annotation.risk.order import riskiest_first
from annotation.storage.prepared import prepared
from annotation.storage.texts import has_silver, live_revisions

ROLE_ORDER: list[str] = [SplitRole.TEST, SplitRole.VALIDATION, SplitRole.TRAINING]


class Pool(NamedTuple):
    """Worked out before the project is locked. Only `seats` tells how things stand by then."""

    route: str
    ahead: Iterable[int]
    seats: Callable[[int, list[int]], list[Any]]  # for a user's key and items': those with any left
    twice: Container[int] = ()  # the items with two seats left
    within: Callable[[list[int]], list[int]] = list  # of some items, those that a search finds


def sample_pool(project: Project) -> Pool | None:
    """None if no sample is open."""
    if not (work := open_work(project)):
        return None
    catalogue = catalogue_of(project)
    left = standings_of(project, catalogue).unrevised | catalogue.among(work.twice_left)
    return Pool(
        Route.SAMPLE,
        catalogue.sift(work.members.pks, left),
        lambda user, pks: _sample_seats(project.pk, user, pks),
        {pk for pk, seats in work.twice_left.items() if seats > 1},
    )


def search_pool(project: Project, user: User, filters: dict[str, Any], after: str) -> Pool:
    """`after` is the question id to go on from."""
    catalogue = catalogue_of(project)
    found = to_go_through(project, catalogue, matching(catalogue, project, user, **filters))
    last = project.items.filter(question_id=after).values_list("pk", flat=True).first()
    ahead = catalogue.in_queue_order(found, after=last)
    return Pool(Route.SEARCH, ahead, _any_seats, within=lambda pks: catalogue.sift(pks, found))


def risk_pool(project: Project, user: User, filters: dict[str, Any]) -> Pool:
    catalogue = catalogue_of(project)
    found = _untouched(project, catalogue)
    # Taking a sample's worst items first would bias it for as long as it is unfinished.
    if work := open_work(project):
        found &= ~catalogue.among(work.members.pks)
    if filters:
        found &= matching(catalogue, project, user, **filters)
    return Pool(
        Route.RISK,
        riskiest_first(project, catalogue, found),
        lambda user, pks: _first_seats(user, catalogue.sift(pks, found)),
    )


def project_pool(project: Project) -> Pool:
    catalogue = catalogue_of(project)
    found = _untouched(project, catalogue)
    splits = sorted(project.splits.all(), key=lambda split: ROLE_ORDER.index(split.role))
    by_split = (catalogue.in_queue_order(found & catalogue.of_split(each.pk)) for each in splits)
    return Pool(Route.QUEUE, chain.from_iterable(by_split), _first_seats)


def to_go_through(project: Project, catalogue: Catalogue, found: Mask) -> Mask:
    """What a search finds, less what waits for a reviewer: one Enter must not decide that."""
    standings = standings_of(project, catalogue)
    return found & (standings.unrevised | standings.having(State.GOLD))


def _untouched(project: Project, catalogue: Catalogue) -> Mask:
    return catalogue.with_silver & standings_of(project, catalogue).unrevised


def _seats(items: QuerySet[Any], user: User, pks: list[int]) -> QuerySet[Any]:
    return items.filter(~seen_by(user), pk__among=pks).values_list("pk", "seats")


@prepared
def _sample_seats(project: Project, user: User, pks: list[int]) -> QuerySet[Any]:
    wanting = wanting_judgement(open_sample_members(project))
    others = wanting.filter(has_silver(), ~Exists(live_revisions().filter(author=user)))
    return _seats(others, user, pks)


@prepared
def _first_seats(user: User, pks: list[int]) -> QuerySet[Any]:
    untouched = Item.objects.filter(has_silver(), ~Exists(live_revisions()))
    return _seats(untouched.annotate(seats=Value(1)), user, pks)


@prepared
def _any_seats(user: User, pks: list[int]) -> QuerySet[Any]:
    return _seats(Item.objects.annotate(seats=Value(1)), user, pks)
