"""Opening an input file, plain or gzipped, so that every failure names it."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from annotation.errors import Refused
from annotation.progress import Progress

GZIP_MAGIC = b"\x1f\x8b"
BUFFER_BYTES = 256 * 1024


class _ReportingFile(io.FileIO):
    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(path)
        self.progress = progress

    def readinto(self, buffer: Any) -> int:
        count = super().readinto(buffer) or 0
        self.progress.advance(count)
        return count


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before the message of any refusal."""
    try:
        yield
    except Refused as error:
        raise Refused(f"{path.name}: {error}{'' if str(error).endswith('?') else '.'}") from None


@contextmanager
def open_input(path: Path, progress: Progress) -> Iterator[io.BufferedReader]:
    with naming(path):
        try:
            raw = _ReportingFile(path, progress)
        except OSError as error:
            raise Refused(f"it cannot be read ({error.strerror})") from None
        progress.stage(f"Reading {path.name}", path.stat().st_size)
        with io.BufferedReader(raw, BUFFER_BYTES) as file:
            stream: io.BufferedReader[Any] = file
            if file.peek().startswith(GZIP_MAGIC):
                stream = io.BufferedReader(gzip.GzipFile(fileobj=file), BUFFER_BYTES)
            try:
                if stream.peek().startswith(b"version https://git-lfs"):
                    raise Refused("it is a Git LFS pointer; fetch the file with `git lfs pull`")
                yield stream
            except (EOFError, zlib.error, gzip.BadGzipFile):
                raise Refused("its gzip data is damaged or cut off; download it again") from None
