"""The catalogue's parts. Each is read from the database once, then kept under its stamp."""

import sys
import tempfile
import zipfile
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from django.conf import settings
from numpy.typing import NDArray

from annotation.catalogue.contents import Arrays, read_shelf
from annotation.catalogue.stamps import SHELF_SIZE, current_stamps
from annotation.catalogue.words import WordIndex
from annotation.models import Batch, Project, Silver
from annotation.progress import Progress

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
    photos: tuple[str, ...]  # unlike a list, the garbage collector does not walk it
    places: NDArray[np.uint16]  # of its items: their keys, less the shelf's first
    kind: NDArray[np.uint16]
    photo: NDArray[np.uint16]
    queue_keys: NDArray[np.int32]


_shared_kind = lru_cache(maxsize=2**16)(Kind._make)  # most come up on every shelf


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
        _fetch(project, number, stamp, "", coming)
        progress.advance()


def fetch_shelf(project: Project, number: int, stamp: int) -> Shelf:
    stamp, (names, *arrays) = _fetch(project, number, stamp, "names places kind photo queue_keys")
    kinds, photos = orjson.loads(names.data)
    kinds, photos = list(map(_shared_kind, map(tuple, kinds))), tuple(map(sys.intern, photos))
    return Shelf(number, stamp, kinds, photos, *arrays)


def items_with_words(project: Project, shelf: Shelf, parts: list[str]) -> NDArray[np.bool_]:
    """A row for each part. The words stay in the file, since they are most of it."""
    names = "places vocabulary word_ends uses rows"
    _, (places, vocabulary, ends, uses, rows) = _fetch(project, shelf.number, shelf.stamp, names)
    words = WordIndex(str(vocabulary.data, "utf-8"), ends, uses, rows, len(places))
    found = np.array([words.rows_with(part) for part in parts])
    if np.array_equal(places, shelf.places):
        return found
    by_place = np.zeros((len(parts), SHELF_SIZE), bool)  # items have come or gone since
    by_place[:, places] = found
    return by_place[:, shelf.places]


def catalogue_folder(project_id: int) -> Path:
    return settings.HOME / "catalogue" / str(project_id)


def _fetch(
    project: Project, number: int, stamp: int, names: str, coming: Batch | None = None
) -> tuple[int, list[NDArray[Any]]]:
    """Some of a shelf's arrays, and their stamp: a newer one if this one's file is gone."""
    while True:
        with (
            suppress(FileNotFoundError, EOFError, zipfile.BadZipFile),
            _path(project, number, stamp).open("rb") as stream,
            np.lib.npyio.NpzFile(stream) as file,
        ):
            return stamp, [file[name] for name in names.split()]
        if stamp != (current := current_stamps(project, coming).get(number, 0)):
            stamp = current  # whose file may be there
            continue
        arrays = read_shelf(project, number, coming)
        if stamp == current_stamps(project, coming).get(number, 0):  # not written to meanwhile
            with suppress(OSError):  # on a full disk, pages are only slower
                _store(project, number, stamp, arrays)
            return stamp, [arrays[name] for name in names.split()]


def _path(project: Project, number: int, stamp: int) -> Path:
    return catalogue_folder(project.pk) / f"{number}-{stamp}-{VERSION}.npz"


def _store(project: Project, number: int, stamp: int, arrays: Arrays) -> None:
    path = _path(project, number, stamp)
    path.parent.mkdir(parents=True, exist_ok=True)
    # The published one serves until a coming batch is published, and again if that is undone.
    published = _path(project, number, current_stamps(project).get(number, 0))
    for outdated in set(path.parent.glob(f"{number}-*")) - {published}:
        outdated.unlink(missing_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=path.name, delete=False) as file:
        np.savez(file, allow_pickle=False, **arrays)
    Path(file.name).replace(path)
