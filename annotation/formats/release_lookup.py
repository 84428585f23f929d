"""Finding items in items.jsonl by bisection, without reading the rest."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

import orjson

from annotation.formats.release import ITEMS, ReleasedItem

Key = tuple[str, str]  # a split and a question id


def key_of(item: ReleasedItem) -> Key:
    """Lines are in this order: Python orders text as UTF-8 orders its bytes."""
    return item["split"], item["question_id"]


def find_items(folder: Path, keys: Iterable[Key]) -> dict[Key, ReleasedItem]:
    with (folder / ITEMS).open("rb", buffering=2048) as lines:
        found = _search(lines, 0, lines.seek(0, 2), sorted(set(keys)))
        return {key_of(item): item for item in found}


def _search(lines: IO[bytes], start: int, end: int, keys: Sequence[Key]) -> Iterator[ReleasedItem]:
    """Lines begin at `start` and at `end`. Each line that is read divides the keys too."""
    if not keys or start == end:
        return
    middle = lines.seek((start + end) // 2) + len(lines.readline())
    if middle == end:
        middle = lines.seek(start)
    item = orjson.loads(line := lines.readline())
    before, after = bisect_left(keys, key_of(item)), bisect_right(keys, key_of(item))
    if before < after:
        yield item
    yield from _search(lines, start, middle, keys[:before])
    yield from _search(lines, middle + len(line), end, keys[after:])
