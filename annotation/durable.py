"""Files that outlast a power cut. They must be on disk before a row names them."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def sync(path: Path) -> None:
    """A file's content, or a folder's names."""
    if os.name == "posix":  # Windows opens no folder, and flushes no file opened for reading
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def sync_tree(folder: Path) -> None:
    for parent, _, names in os.walk(folder):
        for name in [*names, "."]:
            sync(Path(parent, name))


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
