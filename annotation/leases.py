"""The review queue. Items are leased in batches, so that no two people get the same one."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.database import locked
from annotation.models import Item, Lease, Project, Revision, Silver, Split, SplitRole, User

LEASE_TIME = timedelta(minutes=20)
ROLE_ORDER = [SplitRole.TEST, SplitRole.VALIDATION, SplitRole.TRAINING]


class Leased(NamedTuple):
    item_pks: list[int]
    held_by_others: int


def lease_items(
    project: Project, user: User, size: int, split: Split | None = None, have: Sequence[str] = ()
) -> Leased:
    """The next items for `user`, other than the question ids that they already `have`."""
    by_role = sorted(project.splits.all(), key=lambda each: ROLE_ORDER.index(each.role))
    splits = [split] if split else by_role
    leases = Lease.objects.filter(item__split__in=splits)
    pks: list[int] = []
    with locked(project):
        now = timezone.now()
        leases.filter(expires_at__lt=now).delete()
        theirs = leases.exclude(user=user)
        for each in splits:
            free = to_review(each).exclude(pk__in=theirs.values("item"))
            wanted = free.exclude(question_id__in=have).order_by("queue_key", "pk")
            pks += wanted.values_list("pk", flat=True)[: size - len(pks)]
        leases.filter(user=user, item__question_id__in=have).update(expires_at=now + LEASE_TIME)
        Lease.objects.bulk_create(
            [Lease(item_id=pk, user=user, expires_at=now + LEASE_TIME) for pk in pks],
            update_conflicts=True,
            update_fields=["expires_at"],
            unique_fields=["item"],
        )
        return Leased(pks, theirs.count())


def to_review(split: Split) -> QuerySet[Item]:
    return split.items.filter(
        Exists(Silver.objects.filter(item=OuterRef("pk"))),
        ~Exists(Revision.objects.filter(item=OuterRef("pk"))),
    )
