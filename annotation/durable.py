"""Files that outlast a power cut. They must be on disk before a row names them."""

import ctypes
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

MANY_FILES = 1000


def sync(path: Path, flush: Callable[[int], None] | None = None) -> None:
    """A file's content, or a folder's names."""
    if os.name == "posix":  # Windows opens no folder, and flushes no file opened for reading
        descriptor = os.open(path, os.O_RDONLY)
        try:
            (flush or os.fsync)(descriptor)
        finally:
            os.close(descriptor)


def sync_tree(folder: Path) -> None:
    paths = (Path(parent, name) for parent, _, names in os.walk(folder) for name in [*names, "."])
    for path in islice(paths, MANY_FILES if sys.platform == "linux" else None):
        sync(path)
    if next(paths, None):  # a flush for each of GQA's photos would take minutes
        sync(folder, _flush_file_system)


def _flush_file_system(descriptor: int) -> None:
    if ctypes.CDLL(None, use_errno=True).syncfs(descriptor):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def sync_place(folder: Path) -> None:
    """The name of a folder such as `releases/1`, whose parent may be new too."""
    sync(folder.parent)
    sync(folder.parent.parent)


def move_into_place(finished: Path, folder: Path) -> None:
    """Call in the transaction that creates the folder's row."""
    shutil.rmtree(folder, ignore_errors=True)  # left by a crash before that row was committed
    folder.parent.mkdir(exist_ok=True)
    finished.rename(folder)
    sync_place(folder)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A private file to write, which then takes the place of `path` in one step."""
    descriptor, name = tempfile.mkstemp(".part", f"{path.name}.", path.parent)
    os.close(descriptor)
    part = Path(name)
    try:
        yield part
        sync(part)
        part.replace(path)
        sync(path.parent)
    finally:
        part.unlink(missing_ok=True)
