"""A release's files. The same data always gives the same bytes."""

import hashlib
import io
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NotRequired, Self, TypedDict

import orjson

ITEMS = "items.jsonl"
DETAILS = "details.jsonl"
MANIFEST = "manifest.json"


class Text(TypedDict):
    question: str
    answer: str
    origin: NotRequired[str]
    method: NotRequired[str]


class ReleasedItem(TypedDict):
    """A line of items.jsonl."""

    split: str
    question_id: str
    image_id: str
    type: str | None
    state: str
    source: Text | None
    machine: Text | None
    normalised: Text | None
    gold: Text | None
    canonical: str | None
    chosen_by: str | None


class JsonList:
    """Writes a JSON list as its records come, one to a line."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self.length = 0

    def __enter__(self) -> Self:
        return self

    def append(self, record: object) -> None:
        self._file.write((b",\n" if self.length else b"[\n") + orjson.dumps(record))
        self.length += 1

    def __exit__(self, *error: object) -> None:
        with self._file:
            self._file.write(b"\n]\n" if self.length else b"[]\n")


def write_json(path: Path, value: object) -> None:
    path.write_bytes(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def describe_files(folder: Path) -> dict[str, dict[str, Any]]:
    described = {}
    for path in sorted(folder.iterdir()):
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        described[path.name] = {"bytes": path.stat().st_size, "sha256": sha256}
    return described


def read_items(folder: Path, splits: Iterable[str]) -> Iterator[ReleasedItem]:
    # Each line starts with its split, so those of other splits need no parsing.
    starts = tuple(b'{"split":' + orjson.dumps(split) for split in splits)
    with (folder / ITEMS).open("rb") as lines:
        yield from (orjson.loads(line) for line in lines if line.startswith(starts))


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, content: Any) -> int:
        self._written += content
        return len(content)

    def drain(self) -> bytes:
        content, self._written = bytes(self._written), bytearray()
        return content


def zipped(paths: Iterable[Path]) -> Iterator[bytes]:
    """A zip file as a stream, with no dates in it."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for path in paths:
            with path.open("rb") as file, archive.open(path.name, "w", force_zip64=True) as member:
                while content := file.read(1024**2):
                    member.write(content)
                    yield pipe.drain()
    yield pipe.drain()
