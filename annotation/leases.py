"""The review queue. Items are leased in batches, so that no two people get the same one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils import timezone

from annotation.blindness import count_of, judges
from annotation.browsing import find_items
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
from annotation.texts import has_silver, live_revisions

LEASE_TIME = timedelta(minutes=10)
SKIP_TIME = timedelta(days=1)
SEARCH_AHEAD = 1000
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


def lease_items(project: Project, user: User, request: Request) -> Leased:
    named = project.items.filter(question_id__in=[*request.have, *request.skip])
    pk_of = dict(named.values_list("question_id", "pk"))
    have, skip = (
        [pk_of[each] for each in ids if each in pk_of] for ids in (request.have, request.skip)
    )
    route, pools = _pools(project, user, request, have)
    leases = Lease.objects.filter(item__batch__project=project)
    theirs = Lease.objects.filter(skipped=False).exclude(user=user)
    skipped = Lease.objects.filter(skipped=True, user=user)
    kept: set[int] = set()
    new: list[int] = []
    with locked(project):
        leases.filter(expires_at__lt=timezone.now()).delete()
        if request.unskip:
            leases.filter(user=user, skipped=True).delete()
        _hold(user, skip, skipped=True)
        for pool in pools:
            free = pool.filter(seats__gt=count_of(theirs.filter(item=OuterRef("pk")), "user"))
            free = free.filter(~seen_by(user))
            if route != Route.SEARCH:  # what one searches for, one wants to see
                free = free.filter(~Exists(skipped.filter(item=OuterRef("pk"))))
            kept.update(free.filter(pk__in=have).values_list("pk", flat=True))
            fresh, wanted = free.exclude(pk__in=have), request.size - len(new)
            by_risk = route == Route.RISK
            new += riskiest_first(project, fresh, wanted) if by_risk else _in_order(fresh)[:wanted]
        _hold(user, [*kept, *new], skipped=False)

    def count_if_run_out(held: QuerySet[Lease]) -> int:
        if len(new) == request.size:
            return 0
        # A search's pool is only the part that lies ahead.
        whole = [to_go_through(project, user, request.filters)] if request.filters else pools
        return sum(pool.filter(pk__in=held.values("item")).count() for pool in whole)

    lost = [question_id for question_id in request.have if pk_of.get(question_id) not in kept]
    return Leased(route, new, lost, count_if_run_out(theirs), count_if_run_out(skipped))


def open_sample_members(project: Project) -> QuerySet[SampleItem]:
    return SampleItem.objects.filter(sample__split__project=project, sample__is_open=True)


def wanting_judgement(members: QuerySet[SampleItem]) -> QuerySet[Any]:
    """With how many `seats` each item has left."""
    # No second opinion is wanted once a reviewer or an import is involved.
    closed = live_revisions().filter(Q(ruling=True) | Q(author=None) | ~Q(state=State.GOLD))
    wanted = Case(When(pk__in=members.filter(overlap=True).values("item"), then=2), default=1)
    items = Item.objects.filter(~Exists(closed), pk__in=members.values("item"))
    return items.annotate(seats=wanted - judges()).filter(seats__gt=0)


def to_go_through(project: Project, viewer: User, filters: dict[str, Any]) -> QuerySet[Any]:
    """What a search finds, less what waits for a reviewer: one Enter must not decide that."""
    return find_items(project, viewer, **filters).filter(
        Q(latest__pk=None) | Q(latest__state=State.GOLD)
    )


def _pools(
    project: Project, user: User, request: Request, have: list[int]
) -> tuple[str, list[QuerySet[Any]]]:
    """The items that want this person's judgement, with how many `seats` each has left."""
    if request.filters:
        # A search can take seconds, so it is narrowed down before the project is locked.
        found = _after(to_go_through(project, user, request.filters), project, request.after)
        pks = [*have, *_in_order(found)[:SEARCH_AHEAD]]
        return Route.SEARCH, [Item.objects.filter(pk__in=pks).alias(seats=Value(1))]
    translated = has_silver()
    members = open_sample_members(project)
    untouched = Q(translated, ~Exists(live_revisions()))
    if request.riskiest_first:
        # Taking a sample's worst items first would bias it for as long as it is unfinished.
        unsampled = project.items.filter(untouched).exclude(pk__in=members.values("item"))
        pks = [*have, *riskiest_first(project, unsampled, SEARCH_AHEAD)]
        return Route.RISK, [unsampled.filter(pk__in=pks).alias(seats=Value(1))]
    if request.past_samples or not members.exists():
        splits = sorted(project.splits.all(), key=lambda split: ROLE_ORDER.index(split.role))
        return Route.QUEUE, [each.items.filter(untouched).alias(seats=Value(1)) for each in splits]
    others = wanting_judgement(members).filter(~Exists(live_revisions().filter(author=user)))
    return Route.SAMPLE, [others.filter(translated)]


def _in_order(items: QuerySet[Any]) -> QuerySet[Any, int]:
    return items.order_by("queue_key", "pk").values_list("pk", flat=True)


def _after(items: QuerySet[Any], project: Project, question_id: str) -> QuerySet[Any]:
    if question_id and (last := project.items.filter(question_id=question_id).first()):
        later = Q(queue_key__gt=last.queue_key) | Q(queue_key=last.queue_key, pk__gt=last.pk)
        return items.filter(later)
    return items


def _hold(user: User, item_pks: list[int], skipped: bool) -> None:
    until = timezone.now() + (SKIP_TIME if skipped else LEASE_TIME)
    Lease.objects.bulk_create(
        [Lease(item_id=pk, user=user, skipped=skipped, expires_at=until) for pk in item_pks],
        update_conflicts=True,
        update_fields=["skipped", "expires_at"],
        unique_fields=["item", "user"],
    )
