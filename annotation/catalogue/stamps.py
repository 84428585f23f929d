"""Which shelves have changed.

A shelf's stamp is the sum of those of the published writes to it. So publishing or undoing a
batch changes it in the same transaction, and no file can be taken for current when it is not.
"""

import secrets
from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet, Sum

from annotation.models import Batch, Item, Project, ShelfWrite, Split
from annotation.models.batches import pending_batches
from annotation.storage.prepared import prepared

SHELF_SIZE = 2**14  # keys of items


def note_write(batch: Batch, items: Iterable[tuple[int, int]]) -> None:
    """Call in the transaction that writes to these items, given as a key and a split's."""
    ShelfWrite.objects.bulk_create(
        ShelfWrite(batch=batch, split_id=split, shelf=shelf, stamp=secrets.randbits(40))
        for shelf, split in {(pk // SHELF_SIZE, split) for pk, split in items}
    )


def note_items(batch: Batch, pks: Iterable[int]) -> None:
    note_write(batch, Item.objects.filter(pk__among=list(pks)).values_list("pk", "split"))


def current_stamps(project: Project, coming: Batch | None = None) -> dict[int, int]:
    """By shelf, in order; as they will be once `coming` is published."""
    sums = _stamp_sums(project.pk, coming.pk if coming else 0)
    return {shelf: int(stamp) for shelf, stamp in sums}


def visible(model: Any, coming: Batch | int | None) -> QuerySet[Any]:
    return model.including_pending.filter(~Q(batch__in=pending_batches()) | Q(batch=coming or 0))


def in_splits(model: Any, project: Project, coming: Batch | int | None) -> QuerySet[Any]:
    splits = visible(Split, coming).filter(project=project)
    return visible(model, coming).filter(split__in=splits)


@prepared
def _stamp_sums(project: Project, coming: int) -> QuerySet[Any]:
    writes = in_splits(ShelfWrite, project, coming)
    return writes.values_list("shelf").annotate(Sum("stamp")).order_by("shelf")
