"""The review queue. Items are leased in batches, so that no two people get the same one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import chain
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from annotation.chunking import chunks
from annotation.models import Item, Lease, Project, Route, User
from annotation.review import pools
from annotation.storage.database import locked
from annotation.storage.prepared import keys, prepared

LEASE_TIME = timedelta(minutes=10)
SKIP_TIME = timedelta(days=1)
TO_SPARE = 20  # candidates, in case some were judged a moment ago


@dataclass(frozen=True)
class Request:
    size: int = 20
    have: Sequence[str] = ()  # question ids in hand: not sent again, and renewed
    skip: Sequence[str] = ()
    unskip: bool = False
    past_samples: bool = False  # serve the whole project although a sample is open
    riskiest_first: bool = False  # serve the rest of the project, or of a search, by risk
    filters: dict[str, Any] = field(default_factory=dict)  # serve what a search finds instead
    after: str = ""  # with filters: the question id to go on from


class Leased(NamedTuple):
    route: str
    item_pks: list[int]
    lost: list[str]  # of those in hand, the ones that are no longer this person's to judge
    held_by_others: int
    skipped: int


def lease_items(project: Project, user: User, request: Request) -> Leased:
    pk_of = dict(_named(project.pk, [*request.have, *request.skip]))
    have, skip = (
        {pk_of[each] for each in ids if each in pk_of} for ids in (request.have, request.skip)
    )
    pool = _pool(project, user, request)
    with locked(project):
        if request.unskip:
            Lease.objects.filter(project=project, user=user, skipped=True).delete()
        _hold(project, user, skip, skipped=True)
        holders, skipped = _holdings(project, user)
        barred = () if pool.route == Route.SEARCH else skipped  # what one looks for, one wants

        def free(pks: list[int]) -> list[int]:
            seats = dict(pool.seats(user.pk, pks)) if pks else {}
            return [pk for pk in pks if seats.get(pk, 0) > holders[pk] and pk not in barred]

        likely = (pk for pk in pool.ahead if holders[pk] <= (pk in pool.twice) and pk not in have)
        candidates = chunks((pk for pk in likely if pk not in barred), request.size + TO_SPARE)
        first = free([*have, *next(candidates, ())])  # in one query, since others are waiting
        kept, new = have.intersection(first), [pk for pk in first if pk not in have][: request.size]
        while len(new) < request.size and (some := next(candidates, None)):
            new += free(some)[: request.size - len(new)]
        _hold(project, user, {*kept, *new}, skipped=False)

    def count_if_run_out(held: Iterable[int]) -> int:
        return len(pool.seats(user.pk, pool.within(list(held)))) if len(new) < request.size else 0

    lost = [question_id for question_id in request.have if pk_of.get(question_id) not in kept]
    return Leased(pool.route, new, lost, count_if_run_out(holders), count_if_run_out(skipped))


def _pool(project: Project, user: User, request: Request) -> pools.Pool:
    if request.riskiest_first:
        return pools.risk_pool(project, user, request.filters)
    if request.filters:
        return pools.search_pool(project, user, request.filters, request.after)
    sample = None if request.past_samples else pools.sample_pool(project)
    return sample or pools.project_pool(project)


def _holdings(project: Project, user: User) -> tuple[Counter[int], set[int]]:
    """How many others hold each item, and the items that this person skipped."""
    Lease.objects.filter(project=project, expires_at__lt=timezone.now()).delete()
    held = Counter(chain.from_iterable(_held_by_others(project.pk, user.pk)))
    return held, keys(_skipped(project.pk, user.pk))


@prepared
def _held_by_others(project: Project, user: User) -> QuerySet[Any]:
    held = Lease.objects.filter(project=project, skipped=False)
    return held.exclude(user=user).values_list("item")


@prepared
def _skipped(project: Project, user: User) -> QuerySet[Any]:
    return Lease.objects.filter(project=project, user=user, skipped=True).values_list("item")


@prepared
def _named(project: Project, question_ids: list[str]) -> QuerySet[Any]:
    items = Item.objects.filter(project=project, question_id__among=question_ids)
    return items.values_list("question_id", "pk")


def _hold(project: Project, user: User, item_pks: set[int], skipped: bool) -> None:
    until = timezone.now() + (SKIP_TIME if skipped else LEASE_TIME)
    terms = {"project": project, "user": user, "skipped": skipped, "expires_at": until}
    Lease.objects.bulk_create(
        [Lease(item_id=pk, **terms) for pk in item_pks],
        update_conflicts=True,
        update_fields=["skipped", "expires_at"],
        unique_fields=["item", "user"],
    )
