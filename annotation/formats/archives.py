"""Zip files: opened within limits, and written as a stream. No member is ever extracted by name."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from annotation.formats.files import check_unpacked_size

DAMAGED_ZIP = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(OSError, EOFError, RuntimeError, ValueError),
)


class Streamed(NamedTuple):
    """A file that is made as it is read."""

    name: str
    content: Iterable[bytes]


class Pipe(io.RawIOBase):
    """Turns a library that writes to a file into a stream."""

    def __init__(self) -> None:
        self._written = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        self._written += content
        return len(content)

    def drain(self) -> bytes:
        content, self._written = bytes(self._written), bytearray()
        return content


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """The stated sizes can be trusted: no member is read beyond its own."""
    archive = zipfile.ZipFile(file)
    unpacked = sum(member.file_size for member in archive.infolist())
    check_unpacked_size(file.seek(0, io.SEEK_END), unpacked)
    return archive


def stored_file(path: Path) -> Streamed:
    def content() -> Iterator[bytes]:
        with path.open("rb") as file:
            while piece := file.read(1024**2):
                yield piece

    return Streamed(path.name, content())


def zip_stream(files: Iterable[Streamed], zip64: bool = True) -> Iterator[bytes]:
    """With no dates in it. Without `zip64`, a member holds at most 2 GB."""
    pipe = Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in files:
            with archive.open(name, "w", force_zip64=zip64) as member:
                for piece in content:
                    member.write(piece)
                    yield pipe.drain()
    yield pipe.drain()
