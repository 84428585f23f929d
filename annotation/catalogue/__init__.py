"""What imports and translations wrote, as arrays: a million items are counted or searched at once.

Nothing that a person wrote is here. That changes every second; see `standings`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.catalogue.shelves import Kind, Shelf, fetch_shelf, items_with_words
from annotation.catalogue.stamps import SHELF_SIZE, current_stamps
from annotation.catalogue.words import Codes
from annotation.chunking import chunks
from annotation.models import Project
from annotation.storage.caching import ByProject

Mask = NDArray[np.bool_]  # one value for each item of a catalogue
Keys = NDArray[np.int64]
WORDS_AT_ONCE = 6


class Catalogue:
    """The items in the order of their keys. It never changes; a batch brings a new one."""

    def __init__(self, project: Project, shelves: Sequence[Shelf]) -> None:
        self.project, self.shelves = project, shelves
        keys = [shelf.places + np.int64(shelf.number * SHELF_SIZE) for shelf in shelves]
        self.pks: Keys = _joined(keys, np.int64)
        codes: Codes[Kind] = Codes()
        self.kind = _joined([codes.of(shelf.kinds)[shelf.kind] for shelf in shelves], np.int32)
        sizes = np.bincount(self.kind, minlength=len(codes)).tolist()
        self.census = Counter(dict(zip(codes, sizes, strict=True)))
        self._codes = codes
        self._splits: dict[int, Mask] = {}

    def where(self, test: Callable[[Kind], object]) -> Mask:
        return np.array([bool(test(kind)) for kind in self.census], bool)[self.kind]

    def everything(self) -> Mask:
        return np.ones(len(self.pks), bool)

    @cached_property
    def with_silver(self) -> Mask:
        return self.where(lambda kind: kind.method)

    def of_split(self, split: int) -> Mask:
        if split not in self._splits:
            self._splits[split] = self.where(lambda kind: kind.split == split)
        return self._splits[split]

    def among(self, pks: Iterable[int]) -> Mask:
        mask = np.zeros(len(self.pks), bool)
        mask[self.places(pks)] = True
        return mask

    def sift(self, pks: Iterable[int], mask: Mask) -> list[int]:
        """Those of the keys that the mask holds, in their own order."""
        places = self.places(pks)
        return self.pks[places[mask[places]]].tolist()

    def with_words(self, parts: Iterable[str]) -> Iterator[Mask]:
        """For each part, whether a folded word of the item's English or current silver holds it."""
        for some in chunks(parts, WORDS_AT_ONCE):
            found = [items_with_words(self.project, shelf, some) for shelf in self.shelves]
            for row in range(len(some)):
                yield _joined([each[row] for each in found], bool)

    def about(self, image_id: str) -> Mask:
        codes, photo = self.photos
        return photo == codes.get(image_id, -1)

    def image_ids(self, mask: Mask) -> list[str]:
        codes, photo = self.photos
        used = np.bincount(photo[mask], minlength=len(codes)).tolist()
        return [image_id for image_id, count in zip(codes, used, strict=True) if count]

    def items_of(self, kinds: Iterable[Kind]) -> Keys:
        in_order, ends = self._by_kind
        known = filter(self.census.__contains__, kinds)
        runs = [in_order[ends[self._codes[k]] - self.census[k] :][: self.census[k]] for k in known]
        return self.pks[np.sort(_joined(runs, np.int32))]

    def in_queue_order(self, mask: Mask, after: int | None = None) -> Iterator[int]:
        """With `after`, only the items that come later than that one."""
        order = self._queue
        first = 0 if after is None else int(np.argmax(self.among([after])[order])) + 1
        for start in range(first, len(order), SHELF_SIZE):
            places = order[start : start + SHELF_SIZE]
            yield from self.pks[places[mask[places]]].tolist()

    def places(self, pks: Iterable[int]) -> NDArray[np.intp]:
        """Where these keys are. Unknown ones are left out."""
        wanted = pks if isinstance(pks, np.ndarray) else np.fromiter(pks, np.int64)
        places = np.searchsorted(self.pks, wanted)
        inside = places < len(self.pks)
        return places[inside][self.pks[places[inside]] == wanted[inside]]

    @cached_property
    def photos(self) -> tuple[Codes[str], NDArray[np.int32]]:
        """The image ids, and each item's place among them."""
        codes: Codes[str] = Codes()
        return codes, _joined(
            [codes.of(each.photos)[each.photo] for each in self.shelves], np.int32
        )

    @cached_property
    def _by_kind(self) -> tuple[NDArray[np.int32], list[int]]:
        ends = np.cumsum(list(self.census.values())).tolist()
        return np.argsort(self.kind).astype(np.int32), ends

    @cached_property
    def _queue(self) -> NDArray[np.int32]:
        keys = _joined([shelf.queue_keys for shelf in self.shelves], np.int64)
        keys <<= 32
        keys |= np.arange(len(keys), dtype=np.int32)
        keys.sort()
        return keys.astype(np.int32)


def catalogue_of(project: Project) -> Catalogue:
    """Always as the database stands: one query tells which shelves have changed."""
    stamps = current_stamps(project)
    if not _is_current(kept := _kept.get(project.pk), stamps):
        with _locks[project.pk]:
            if not _is_current(kept := _kept.get(project.pk), stamps := current_stamps(project)):
                held = {(each.number, each.stamp): each for each in (kept.shelves if kept else ())}
                shelves = [held.get(each) or fetch_shelf(project, *each) for each in stamps.items()]
                kept = _kept[project.pk] = Catalogue(project, shelves)
    assert kept
    return kept


def _is_current(catalogue: Catalogue | None, stamps: dict[int, int]) -> bool:
    return bool(catalogue and stamps == {each.number: each.stamp for each in catalogue.shelves})


def _joined(arrays: Sequence[NDArray[Any]], dtype: type) -> NDArray[Any]:
    return np.concatenate([np.empty(0, dtype), *arrays], dtype=dtype)


_kept: ByProject[Catalogue] = ByProject()
_locks: dict[int, Lock] = defaultdict(Lock)
