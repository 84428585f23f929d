"""Opening an input file, plain or gzipped, so that every failure names it."""

import gzip
import io
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any, AnyStr

from annotation.errors import Refused
from annotation.progress import Progress

GZIP_MAGIC = b"\x1f\x8b"
BUFFER_BYTES = 256 * 1024
# GQA's files shrink less than 30 times. A file made to fill the disk shrinks 1,000 times.
ALWAYS_UNPACKED_BYTES = 32 * 1024**2
MAX_SHRINKING = 100
MAX_BLANK_LINES = 2**20  # as many as a sheet has rows
NOT_UTF8 = "it is not UTF-8; save it again as UTF-8"
CUT_OFF = "the file stops in the middle; is the download cut off?"
# How the files begin that people give by mistake.
MISTAKES = {
    b"version https://git-lfs": "it is a Git LFS pointer; fetch the file with `git lfs pull`",
    b"<!doctype html": "it is a web page; download the file itself",
    b"<html": "it is a web page; download the file itself",
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Excel file; save it as plain XLSX",
    b"\xff\xfe": NOT_UTF8,
    b"\xfe\xff": NOT_UTF8,
}


class _ReportingFile(io.FileIO):
    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(path)
        self.progress = progress

    def readinto(self, buffer: Any) -> int:
        count = super().readinto(buffer) or 0
        self.progress.advance(count)
        return count


class _BoundedGzip(gzip.GzipFile):
    def __init__(self, packed: IO[bytes]) -> None:
        super().__init__(fileobj=packed)
        self.packed = packed
        self.unpacked = 0

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer)
        self.unpacked += size
        check_unpacked_size(self.packed.tell(), self.unpacked)
        return size

    def seekable(self) -> bool:
        return False  # going back means unpacking everything again


def check_unpacked_size(packed: int, unpacked: int) -> None:
    if unpacked > max(ALWAYS_UNPACKED_BYTES, MAX_SHRINKING * packed):
        raise Refused(
            f"it unpacks to more than {ALWAYS_UNPACKED_BYTES // 1024**2} MB, and to more than "
            f"{MAX_SHRINKING} times its size"
        )


def mistake_in(content: bytes) -> str | None:
    start = content[:100].lstrip().lower()
    return next((cause for mark, cause in MISTAKES.items() if start.startswith(mark)), None)


def bounded_lines(stream: IO[AnyStr], megabytes: int) -> Iterator[AnyStr]:
    """A file with no line ends must not be read into memory."""
    limit, blanks = megabytes * 1024**2, 0
    for number in count(1):
        if not (line := stream.readline(limit)):
            return
        if len(line) == limit:
            raise Refused(f"line {number:,} is longer than {megabytes} MB")
        if line.isspace() and (blanks := blanks + 1) > MAX_BLANK_LINES:
            raise Refused(f"it has more than {MAX_BLANK_LINES:,} blank lines")
        yield line


@contextmanager
def seekable(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """For the formats that keep their index at the end."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        yield copy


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
                stream = io.BufferedReader(_BoundedGzip(file), BUFFER_BYTES)
            try:
                if cause := mistake_in(stream.peek()):
                    raise Refused(cause)
                yield stream
            except (EOFError, zlib.error, gzip.BadGzipFile):
                raise Refused("its gzip data is damaged or cut off; download it again") from None
