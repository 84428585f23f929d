"""Two releases' items.jsonl, merged in one pass. Both are sorted by split, then by question id."""

import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import orjson

from annotation.formats.release import ReleasedItem, Text, best_text
from annotation.formats.release_lookup import Key, key_of
from annotation.progress import Progress

KINDS = {
    "added": "Added",
    "removed": "Removed",
    "question": "Question",
    "answer": "Answer",
    "label": "Training label",
    "state": "State",
    "machine": "Machine text",
    "english": "English",
    "other": "Other",
}
BITS = {kind: 1 << place for place, kind in enumerate(KINDS)}
ABSENT = -1
# An index has one row for each item that differs: where its two lines start, and how they differ.
ROW = np.dtype([("old", "<i8"), ("new", "<i8"), ("split", "<u2"), ("kinds", "<u2")])
_pack = struct.Struct("<qqHH").pack
_REPORT_BYTES = 1024**2


class Change(NamedTuple):
    kinds: list[str]
    old: ReleasedItem | None
    new: ReleasedItem | None

    @property
    def item(self) -> ReleasedItem | None:
        return self.new or self.old

    @property
    def texts(self) -> tuple[Text | None, Text | None]:
        return best_text(self.old), best_text(self.new)


def write_index(
    old: Path, new: Path, splits: Sequence[str], index: IO[bytes], progress: Progress
) -> None:
    numbers = {name: number for number, name in enumerate(splits)}
    progress.stage("Comparing the releases", old.stat().st_size + new.stat().st_size)
    with old.open("rb") as old_lines, new.open("rb") as new_lines:
        for old_at, new_at, split, kinds in _merge(old_lines, new_lines, progress.advance):
            index.write(_pack(old_at, new_at, numbers[split], kinds))


def read_changes(old: Path, new: Path, rows: np.ndarray) -> Iterator[Change]:
    with old.open("rb") as old_lines, new.open("rb") as new_lines:
        for old_at, new_at, _, bits in map(np.void.item, rows):
            kinds = [kind for kind, bit in BITS.items() if bits & bit]
            yield Change(kinds, _item_at(old_lines, old_at), _item_at(new_lines, new_at))


def _item_at(lines: IO[bytes], offset: int) -> ReleasedItem | None:
    if offset == ABSENT:
        return None
    lines.seek(offset)
    return orjson.loads(lines.readline())


def _merge(
    old: IO[bytes], new: IO[bytes], advance: Callable[[int], None]
) -> Iterator[tuple[int, int, str, int]]:
    old_line, new_line = old.readline(), new.readline()
    old_at = new_at = reported = 0
    while old_line or new_line:
        in_old = in_new = True
        if old_line != new_line:  # most are equal, and are never parsed
            was, now = orjson.loads(old_line or b"null"), orjson.loads(new_line or b"null")
            in_old, in_new = _place(was) <= _place(now), _place(now) <= _place(was)
            if in_old and in_new:
                yield old_at, new_at, now["split"], _kinds(was, now)
            elif in_old:
                yield old_at, ABSENT, was["split"], BITS["removed"]
            else:
                yield ABSENT, new_at, now["split"], BITS["added"]
        if in_old:
            old_at, old_line = old_at + len(old_line), old.readline()
        if in_new:
            new_at, new_line = new_at + len(new_line), new.readline()
        if old_at + new_at > reported + _REPORT_BYTES:
            advance(old_at + new_at - reported)
            reported = old_at + new_at


def _place(item: ReleasedItem | None) -> tuple[bool, Key]:
    """The end of a file comes after every item."""
    return (False, key_of(item)) if item else (True, ("", ""))


def _kinds(old: ReleasedItem, new: ReleasedItem) -> int:
    was, now = (best_text(item) or Text(question="", answer="") for item in (old, new))
    differs = {
        "question": was["question"] != now["question"],
        "answer": was["answer"] != now["answer"],
        "label": old["canonical"] != new["canonical"],
        "state": old["state"] != new["state"],
        "machine": old["machine"] != new["machine"],
        "english": old["source"] != new["source"],
    }
    return sum(BITS[kind] for kind in differs if differs[kind]) or BITS["other"]
