"""A file of questions, in any format that can be imported. Its content says which."""

import codecs
import io
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from annotation.errors import Refused
from annotation.formats.files import open_input
from annotation.formats.gqa import Question, parse_question
from annotation.formats.json_lines import read_lines
from annotation.formats.json_records import read_records
from annotation.formats.question_tables import HEADINGS, plain_question, read_question_rows
from annotation.formats.tables import heading_key
from annotation.formats.text import clean_id
from annotation.progress import Progress

Unit = Literal["record", "line", "row"]  # of JSON, of JSON Lines and of a table

_json = re.compile(rb'\[\s*([\[\]{"]|$)|\{').match


def read_questions(
    path: Path, progress: Progress, columns: Mapping[str, str] | None = None
) -> Iterator[tuple[int, Question]]:
    """Each question, with the number by which a message names it."""
    with open_input(path, progress) as stream:
        unit = unit_in(stream)
        if unit == "row":
            yield from read_question_rows(stream, columns or {})
        elif unit == "line":
            yield from read_lines(stream, lambda record: _any_question(None, record))
        else:
            usual = b'"sent"' in stream.peek()
            yield from read_records(stream, parse_question if usual else _any_question)


def unit_of(path: Path) -> Unit:
    with open_input(path, Progress()) as stream:
        return unit_in(stream)


def unit_in(stream: io.BufferedReader) -> Unit:
    start = stream.peek().removeprefix(codecs.BOM_UTF8).lstrip()
    if start and not _json(start):
        return "row"
    try:
        first = json.loads(start.partition(b"\n")[0].decode(errors="replace"))
    except (ValueError, RecursionError):
        return "record"
    # In GQA's official format, which may be on one line too, every value is a record.
    is_record = type(first) is dict and any(type(value) is not dict for value in first.values())
    return "line" if is_record else "record"


def _any_question(key: str | None, record: Any) -> Question:
    """Besides the two usual formats: official records that hold their id, and a table's rows."""
    if key is not None or type(record) is not dict or "sent" in record:
        return parse_question(key, record)
    if "imageId" in record and "question" in record:
        question_id = record.pop("questionId", None) or record.pop("question_id", None)
        if question_id is None:
            raise Refused("questionId is missing")
        return parse_question(clean_id(question_id, "questionId"), record)
    cells = {heading_key(heading): cell for heading, cell in record.items()}
    if "question" not in cells and "answer" not in cells:
        return parse_question(key, record)
    return plain_question(*(_first(cells, headings) for headings in HEADINGS.values()))


def _first(cells: dict[str, object], headings: list[str]) -> object:
    return next((cells[key] for key in map(heading_key, headings) if key in cells), None)
