"""The review queue. Items are leased in batches, so that no two people get the same one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils import timezone

from annotation.blindness import count_of, judges
from annotation.browsing import matching
from annotation.catalogue import Catalogue, Keys, Mask, catalogue_of
from annotation.catalogue.shelves import queue_key
from annotation.chunking import chunks
from annotation.database import locked
from annotation.evaluation.tainted import seen_by
from annotation.models import (
    Item,
    Lease,
    Project,
    Route,
    SampleItem,
    SplitRole,
    State,
    User,
)
from annotation.risk.order import riskiest_first
from annotation.texts import has_silver, latest_revisions, live_revisions

LEASE_TIME = timedelta(minutes=10)
SKIP_TIME = timedelta(days=1)
LOOK_AHEAD = 1000  # more than twenty people hold
ROLE_ORDER: list[str] = [SplitRole.TEST, SplitRole.VALIDATION, SplitRole.TRAINING]


@dataclass(frozen=True)
class Request:
    size: int = 20
    have: Sequence[str] = ()  # question ids in hand: not sent again, and renewed
    skip: Sequence[str] = ()
    unskip: bool = False
    past_samples: bool = False  # serve the whole project although a sample is open
    riskiest_first: bool = False  # serve the rest of the project by risk instead
    filters: dict[str, Any] = field(default_factory=dict)  # serve what a search finds instead
    after: str = ""  # with filters: the question id to go on from


class Leased(NamedTuple):
    route: str
    item_pks: list[int]
    lost: list[str]  # of those in hand, the ones that are no longer this person's to judge
    held_by_others: int
    skipped: int


class Pool(NamedTuple):
    route: str
    wanting: QuerySet[Any]  # this person's judgement, with how many `seats` each has left
    ahead: Iterable[Any]  # their keys in order, as they were a moment ago
    whole: Keys | list[int]  # with those that a search has gone past


def lease_items(project: Project, user: User, request: Request) -> Leased:
    named = project.items.filter(question_id__in=[*request.have, *request.skip])
    pk_of = dict(named.values_list("question_id", "pk"))
    have, skip = (
        [pk_of[each] for each in ids if each in pk_of] for ids in (request.have, request.skip)
    )
    pool = _pool(project, user, request)
    leases = Lease.objects.filter(item__batch__project=project)
    theirs = Lease.objects.filter(skipped=False).exclude(user=user)
    skipped = Lease.objects.filter(skipped=True, user=user)
    free = pool.wanting.filter(seats__gt=count_of(theirs.filter(item=OuterRef("pk")), "user"))
    free = free.filter(~seen_by(user))
    if pool.route != Route.SEARCH:  # what one searches for, one wants to see
        free = free.filter(~Exists(skipped.filter(item=OuterRef("pk"))))
    in_hand = set(have)
    ahead = chunks((pk for pk in map(int, pool.ahead) if pk not in in_hand), LOOK_AHEAD)
    candidates = next(ahead, [])  # found before the lock, and only confirmed under it
    new: list[int] = []
    with locked(project):
        leases.filter(expires_at__lt=timezone.now()).delete()
        if request.unskip:
            leases.filter(user=user, skipped=True).delete()
        _hold(user, skip, skipped=True)
        confirmed = _keys(free.filter(pk__among=have + candidates))
        kept = confirmed & in_hand
        while True:
            new += [pk for pk in candidates if pk in confirmed][: request.size - len(new)]
            if len(new) == request.size or not (candidates := next(ahead, [])):
                break
            confirmed = _keys(free.filter(pk__among=candidates))
        _hold(user, [*kept, *new], skipped=False)

    def count_if_run_out(held: QuerySet[Lease]) -> int:
        if len(new) == request.size:
            return 0
        return int(np.isin(pool.whole, list(held.values_list("item", flat=True))).sum())

    lost = [question_id for question_id in request.have if pk_of.get(question_id) not in kept]
    return Leased(pool.route, new, lost, count_if_run_out(theirs), count_if_run_out(skipped))


def open_sample_members(project: Project) -> QuerySet[SampleItem]:
    return SampleItem.objects.filter(sample__split__project=project, sample__is_open=True)


def wanting_judgement(members: QuerySet[SampleItem]) -> QuerySet[Any]:
    """With how many `seats` each item has left."""
    # No second opinion is wanted once a reviewer or an import is involved.
    closed = live_revisions().filter(Q(ruling=True) | Q(author=None) | ~Q(state=State.GOLD))
    wanted = Case(When(pk__in=members.filter(overlap=True).values("item"), then=2), default=1)
    items = Item.objects.filter(~Exists(closed), pk__in=members.values("item"))
    return items.annotate(seats=wanted - judges()).filter(seats__gt=0)


def to_go_through(
    catalogue: Catalogue, project: Project, viewer: User, filters: dict[str, Any]
) -> Mask:
    """What a search finds, less what waits for a reviewer: one Enter must not decide that."""
    waiting = latest_revisions().exclude(state=State.GOLD).values_list("item", flat=True)
    return matching(catalogue, project, viewer, **filters) & ~catalogue.among(waiting)


def _pool(project: Project, user: User, request: Request) -> Pool:
    members = open_sample_members(project)
    if not (request.filters or request.riskiest_first or request.past_samples) and members.exists():
        wanting = wanting_judgement(members).filter(
            has_silver(), ~Exists(live_revisions().filter(author=user))
        )
        rows = sorted((queue_key(photo), pk) for photo, pk in wanting.values_list("image_id", "pk"))
        pks = [pk for _, pk in rows]
        return Pool(Route.SAMPLE, wanting, pks, pks)
    catalogue = catalogue_of(project)
    items = Item.objects.alias(seats=Value(1))
    if request.filters:
        found = to_go_through(catalogue, project, user, request.filters)
        last = project.items.filter(question_id=request.after).first()
        ahead = catalogue.in_queue_order(found, after=last.pk if last else None)
        return Pool(Route.SEARCH, items, ahead, catalogue.pks[found])
    untouched = items.filter(has_silver(), ~Exists(live_revisions()))
    found = matching(catalogue, project, None, state=State.SILVER)
    if request.riskiest_first:
        # Taking a sample's worst items first would bias it for as long as it is unfinished.
        found &= ~catalogue.among(members.values_list("item", flat=True))
        unsampled = untouched.exclude(pk__in=members.values("item"))
        by_risk = riskiest_first(project, unsampled, catalogue.in_queue_order(found))
        return Pool(Route.RISK, unsampled, by_risk, catalogue.pks[found])
    splits = sorted(project.splits.all(), key=lambda split: ROLE_ORDER.index(split.role))
    by_split = (catalogue.in_queue_order(found & catalogue.of_split(each.pk)) for each in splits)
    return Pool(Route.QUEUE, untouched, chain.from_iterable(by_split), catalogue.pks[found])


def _keys(items: QuerySet[Any]) -> set[int]:
    return set(items.values_list("pk", flat=True))


def _hold(user: User, item_pks: list[int], skipped: bool) -> None:
    until = timezone.now() + (SKIP_TIME if skipped else LEASE_TIME)
    Lease.objects.bulk_create(
        [Lease(item_id=pk, user=user, skipped=skipped, expires_at=until) for pk in item_pks],
        update_conflicts=True,
        update_fields=["skipped", "expires_at"],
        unique_fields=["item", "user"],
    )
