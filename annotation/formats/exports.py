"""A split of a release in the formats other than LXMERT's. Each file is made as it is read."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import orjson

from annotation.chunking import chunks
from annotation.formats import checksums, xlsx_writer
from annotation.formats.archives import Streamed
from annotation.formats.delimited import csv_stream
from annotation.formats.parquet import parquet_stream
from annotation.formats.release import (
    ReleasedItem,
    Text,
    exported_answer,
    exported_text,
    read_details,
    read_items,
)
from annotation.formats.sheets import Row

_SHARED = ("question_id", "image_id", "question", "answer", "english_question", "english_answer")
SHEET_COLUMNS = (*_SHARED, "type", "state", checksums.COLUMN)
PARQUET_COLUMNS = (
    *(*_SHARED, "machine_question", "machine_answer"),
    *("canonical", "type", "state", "chosen_by"),
)


def gqa_files(folder: Path, split: str, trains: bool) -> Iterator[Streamed]:
    def gold(item: ReleasedItem, text: Text) -> str | None:
        return text["answer"] if item["gold"] else None

    best = partial(exported_answer, trains=trains)
    yield Streamed(f"{split}.json", _json_object(_official_records(folder, split, best)))
    yield Streamed(f"{split}_gold.json", _json_object(_official_records(folder, split, gold)))


def csv_files(folder: Path, split: str, trains: bool) -> Iterator[Streamed]:
    yield Streamed(f"{split}.csv", csv_stream(chain([SHEET_COLUMNS], _sheet_rows(folder, split))))


def xlsx_files(folder: Path, split: str, trains: bool) -> Iterator[Streamed]:
    """Rows beyond what a sheet can hold go on in further files."""
    rows = _sheet_rows(folder, split)
    for number in count(1):
        if not (first := list(islice(rows, 1))) and number > 1:
            return
        sheet = islice(chain([SHEET_COLUMNS], first, rows), xlsx_writer.MAX_ROWS)
        name = split if number == 1 else f"{split} ({number})"
        yield Streamed(f"{name}.xlsx", xlsx_writer.xlsx_stream(sheet))


def parquet_files(folder: Path, split: str, trains: bool) -> Iterator[Streamed]:
    rows = (
        (
            *(item["question_id"], item["image_id"], *_cells(text), *_cells(item["source"])),
            *_cells(item["machine"]),
            *(item["canonical"], item["type"], item["state"], item["chosen_by"]),
        )
        for item in read_items(folder, [split])
        if (text := exported_text(item))
    )
    yield Streamed(f"{split}.parquet", parquet_stream(PARQUET_COLUMNS, rows))


def _cells(text: Text | None) -> tuple[str | None, str | None]:
    return (text["question"], text["answer"]) if text else (None, None)


def _sheet_rows(folder: Path, split: str) -> Iterator[Row]:
    for item in read_items(folder, [split]):
        if text := exported_text(item):
            question_id, state = item["question_id"], item["state"]
            checksum = checksums.Checksum.of(question_id, text["question"], text["answer"], state)
            cells = (question_id, item["image_id"], *_cells(text), *_cells(item["source"]))
            yield [cell or "" for cell in (*cells, item["type"], state, str(checksum))]


def _official_records(
    folder: Path, split: str, answer_of: Callable[[ReleasedItem, Text], str | None]
) -> Iterator[tuple[str, dict[str, Any]]]:
    details = read_details(folder, split)
    waiting = next(details, None)
    for item in read_items(folder, [split]):
        fields: dict[str, Any] = {}
        if waiting and waiting[0] == item["question_id"]:
            fields, waiting = waiting[1], next(details, None)
        if (text := exported_text(item)) and (answer := answer_of(item, text)) is not None:
            own = {"imageId": item["image_id"], "question": text["question"], "answer": answer}
            yield item["question_id"], own | fields


def _json_object(entries: Iterator[tuple[str, Any]]) -> Iterator[bytes]:
    """One entry to a line."""
    yield b"{\n"
    for number, chunk in enumerate(chunks(entries, 1000)):
        lines = (orjson.dumps(key) + b":" + orjson.dumps(value) for key, value in chunk)
        yield (b",\n" if number else b"") + b",\n".join(lines)
    yield b"\n}\n"
