"""A release's files. The same data always gives the same bytes."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NotRequired, Self, TypedDict

import orjson

from annotation.formats.archives import stored_file, zip_stream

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


def best_text(item: ReleasedItem | None) -> Text | None:
    return (item["gold"] or item["normalised"]) if item else None


def exported_text(item: ReleasedItem) -> Text | None:
    """None for an item that the splits' files leave out."""
    return None if item["state"] == "excluded" else best_text(item)


def exported_answer(item: ReleasedItem, text: Text, trains: bool) -> str:
    """A model learns labels, but is tested on the answers as they were validated."""
    return (item["canonical"] or "") if trains else text["answer"]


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
    return _read_lines(folder / ITEMS, splits)


def read_details(folder: Path, split: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The other fields of GQA's official format, for the items that have any, in their order."""
    if (folder / DETAILS).exists():
        for line in _read_lines(folder / DETAILS, [split]):
            yield line["question_id"], line["fields"]


def _read_lines(path: Path, splits: Iterable[str]) -> Iterator[Any]:
    # Each line starts with its split, so those of other splits need no parsing.
    starts = tuple(b'{"split":' + orjson.dumps(split) for split in splits)
    with path.open("rb") as lines:
        yield from (orjson.loads(line) for line in lines if line.startswith(starts))


def zipped(paths: Iterable[Path]) -> Iterator[bytes]:
    return zip_stream(map(stored_file, paths))
