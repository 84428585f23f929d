"""The catalogue's parts. Each is read from the database once, and kept as a file under its stamp.

A shelf's stamp is the sum of those of the published writes to it. So publishing or undoing a
batch changes it in the same transaction, and no file can be taken for current when it is not.
"""

import secrets
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from django.conf import settings
from django.db.models import Q, QuerySet, Sum
from numpy.typing import NDArray

from annotation.catalogue.words import Codes, WordIndex
from annotation.models import Batch, Details, Item, Project, ShelfWrite, Silver, Source, Split
from annotation.models.batches import pending_batches
from annotation.progress import Progress
from annotation.storage.prepared import prepared

SHELF_SIZE = 2**14  # keys of items
VERSION = version("vaglio")  # another may fold words, or lay out a file, otherwise


class Kind(NamedTuple):
    """What many items have in common. None stands for a part that they lack."""

    split: int
    type: str | None
    english: str | None  # the answer
    machine: str | None
    method: str | None

    @property
    def usable(self) -> bool:
        return self.method not in (None, Silver.Method.FAILED)


class Shelf(NamedTuple):
    number: int
    stamp: int
    kinds: list[Kind]
    photos: list[str]
    places: NDArray[np.uint16]  # of its items: their keys, less the shelf's first
    kind: NDArray[np.uint16]
    photo: NDArray[np.uint16]
    queue_keys: NDArray[np.int32]
    words: WordIndex


_shared_kind = lru_cache(maxsize=2**16)(Kind._make)  # most come up on every shelf


def queue_key(image_id: str) -> int:
    """Puts photos in a random order, and a photo's questions together."""
    return zlib.crc32(image_id.encode()) >> 1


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


def stock_shelves(project: Project, progress: Progress, coming: Batch | None = None) -> None:
    """Write the missing files now, so that no page has to."""
    stamps = current_stamps(project, coming).items()
    numbers = {str(number) for number, _ in stamps}
    for path in catalogue_folder(project.pk).glob("*"):
        if path.name.partition("-")[0] not in numbers:  # its items are gone
            path.unlink(missing_ok=True)
    if missing := [each for each in stamps if not _path(project, *each).exists()]:
        progress.stage("Indexing", len(missing))
    for number, stamp in missing:
        fetch_shelf(project, number, stamp, coming)
        progress.advance()


def fetch_shelf(project: Project, number: int, stamp: int, coming: Batch | None = None) -> Shelf:
    while True:
        with suppress(FileNotFoundError, EOFError, zipfile.BadZipFile):
            return _load(_path(project, number, stamp), number, stamp)
        shelf = _read(project, number, stamp, coming)
        stamp = current_stamps(project, coming).get(number, 0)
        if stamp == shelf.stamp:  # or else it was written to meanwhile
            with suppress(OSError):  # on a full disk, pages are only slower
                _store(project, shelf)
            return shelf


def catalogue_folder(project_id: int) -> Path:
    return settings.HOME / "catalogue" / str(project_id)


def _visible(model: Any, coming: Batch | int | None) -> QuerySet[Any]:
    return model.including_pending.filter(~Q(batch__in=pending_batches()) | Q(batch=coming or 0))


def _in_splits(model: Any, project: Project, coming: Batch | int | None) -> QuerySet[Any]:
    splits = _visible(Split, coming).filter(project=project)
    return _visible(model, coming).filter(split__in=splits)


@prepared
def _stamp_sums(project: Project, coming: int) -> QuerySet[Any]:
    writes = _in_splits(ShelfWrite, project, coming)
    return writes.values_list("shelf").annotate(Sum("stamp")).order_by("shelf")


@prepared
def _items(project: Project, coming: int, first: int, end: int) -> QuerySet[Any]:
    items = _in_splits(Item, project, coming).filter(pk__gte=first, pk__lt=end)
    return items.values_list("pk", "split", "image_id")


def _part(model: Any, *columns: str) -> Callable[..., list[Any]]:
    @prepared
    def rows(coming: int, first: int, end: int) -> QuerySet[Any]:
        held = _visible(model, coming).filter(item__pk__gte=first, item__pk__lt=end)
        return held.values_list("pk", "item", *columns)

    return rows


_PARTS = (
    _part(Source, "question", "answer"),
    _part(Details, "type"),
    _part(Silver, "question", "answer", "method"),
)


def _read(project: Project, number: int, stamp: int, coming: Batch | None) -> Shelf:
    place = (coming.pk if coming else 0, number * SHELF_SIZE, (number + 1) * SHELF_SIZE)
    listed = sorted(_items(project.pk, *place))
    # Running down each table's index takes a third of the time that joining them does.
    english, types, machine = ({row[1]: row for row in sorted(read(*place))} for read in _PARTS)
    of_items, texts = [], []
    for pk, split, _ in listed:
        _, _, question, answer = english.get(pk) or (0, 0, "", None)
        _, _, translated, form, method = machine.get(pk) or (0, 0, "", None, None)
        of_items.append((split, types[pk][2] if pk in types else None, answer, form, method))
        texts.append(f"{question} {answer or ''} {translated} {form or ''}")
    kinds: Codes[tuple[Any, ...]] = Codes()
    photos: Codes[str] = Codes()
    kind = kinds.of(of_items).astype(np.uint16)
    photo = photos.of([row[2] for row in listed]).astype(np.uint16)
    return Shelf(
        number,
        stamp,
        list(map(_shared_kind, kinds)),
        list(map(sys.intern, photos)),
        np.array([row[0] % SHELF_SIZE for row in listed], np.uint16),
        kind,
        photo,
        np.array(list(map(queue_key, photos)), np.int32)[photo],
        WordIndex.of(texts),
    )


def _path(project: Project, number: int, stamp: int) -> Path:
    return catalogue_folder(project.pk) / f"{number}-{stamp}-{VERSION}.npz"


def _store(project: Project, shelf: Shelf) -> None:
    path = _path(project, shelf.number, shelf.stamp)
    path.parent.mkdir(parents=True, exist_ok=True)
    # The published one serves until a coming batch is published, and again if that is undone.
    published = _path(project, shelf.number, current_stamps(project).get(shelf.number, 0))
    for outdated in set(path.parent.glob(f"{shelf.number}-*")) - {published}:
        outdated.unlink(missing_ok=True)
    words = shelf.words
    text = orjson.dumps([list(map(tuple, shelf.kinds)), shelf.photos, words.vocabulary])
    arrays = (shelf.places, shelf.kind, shelf.photo, shelf.queue_keys, *words[1:4])
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=path.name, delete=False) as file:
        np.savez(file, np.frombuffer(text, np.uint8), *arrays)
    Path(file.name).replace(path)


def _load(path: Path, number: int, stamp: int) -> Shelf:
    with np.lib.npyio.NpzFile(path.open("rb"), own_fid=True) as file:
        text, places, kind, photo, queue_keys, word_ends, uses, rows = file.values()
    kinds, photos, vocabulary = orjson.loads(text.data)
    words = WordIndex(vocabulary, word_ends, uses, rows, len(places))
    kinds, photos = list(map(_shared_kind, map(tuple, kinds))), list(map(sys.intern, photos))
    return Shelf(number, stamp, kinds, photos, places, kind, photo, queue_keys, words)
