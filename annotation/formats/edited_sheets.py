"""An exported spreadsheet that has come back."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from annotation.errors import Refused
from annotation.formats.checksums import COLUMN, Checksum, id_digest, text_digest
from annotation.formats.files import open_input
from annotation.formats.question_files import unit_in
from annotation.formats.question_tables import LOST_ZEROS, table_id
from annotation.formats.tables import open_table
from annotation.formats.text import clean_text
from annotation.progress import Progress

COLUMNS = {name: [name] for name in ("question_id", "question", "answer", COLUMN)}
MOST_ZEROS = 20
WRONG_ENCODINGS = ("cp1252", "latin-1", "mac-roman")
_lost_letters = re.compile(r"\ufffd|\?{3}").search


class Edit(NamedTuple):
    number: int
    question_id: str
    question: str
    answer: str
    exported: Checksum


def read_edits(path: Path, progress: Progress) -> Iterator[Edit]:
    """The rows whose question or answer is not the exported one. Every row is checked."""
    advice = "; edits must be made in a spreadsheet that vaglio exported"
    seen: set[str] = set()
    with open_input(path, progress) as stream:
        if stream.peek() and unit_in(stream) != "row":
            raise Refused(f"it is not a table{advice}")
        with open_table(stream, COLUMNS) as table:
            table.require(COLUMNS, advice)
            for number, row in table.rows():
                try:
                    edit = _read_row(number, *(row[table.places[name]] for name in COLUMNS))
                    if edit.question_id in seen:
                        raise Refused(f"question {edit.question_id} is a duplicate of a row above")
                    seen.add(edit.question_id)
                    if text_digest(edit.question, edit.answer) == edit.exported.of_text:
                        continue
                    _check_change(edit)
                except Refused as error:
                    raise Refused(f"row {number:,}: {error}") from None
                yield edit


def refuse_exported_silver(path: Path) -> None:
    """As gold, a whole exported sheet would count as a random sample that nobody validated."""
    with open_input(path, Progress()) as stream:
        if unit_in(stream) != "row":
            return
        with open_table(stream, COLUMNS) as table:
            if (place := table.places.get(COLUMN)) is None:
                return
            for number, row in table.rows():
                if not row[place].strip().endswith("g"):
                    raise Refused(
                        f"row {number:,} was exported before anyone validated it; import the file "
                        f"as edits, or delete its {COLUMN} column if people have checked every row"
                    )


def _read_row(number: int, id_cell: str, question: str, answer: str, checksum: str) -> Edit:
    question_id, exported = table_id(id_cell, "question_id"), Checksum.parse(checksum)
    if id_digest(question_id) != exported.of_id:
        for padded in ("0" * zeros + question_id for zeros in range(1, MOST_ZEROS)):
            if id_digest(padded) == exported.of_id:
                raise Refused(f"question {question_id} was exported as {padded}: {LOST_ZEROS}")
        raise Refused(
            f"its {COLUMN} is not that of question {question_id}; was the id changed, or were "
            "only some columns sorted?"
        )
    texts = (clean_text(question.strip(), "question"), clean_text(answer.strip(), "answer"))
    return Edit(number, question_id, *texts, exported)


def _check_change(edit: Edit) -> None:
    if not (edit.question and edit.answer):
        raise Refused(f"the {'answer' if edit.question else 'question'} is empty")
    # The wrong encoding changes every accented row, and none of them may pass for an edit.
    garbled = bool(_lost_letters(edit.question + edit.answer))
    for encoding in WRONG_ENCODINGS:
        with suppress(UnicodeError):
            mended = (text.encode(encoding).decode() for text in (edit.question, edit.answer))
            garbled |= text_digest(*mended) == edit.exported.of_text
    if garbled:
        raise Refused("its letters are garbled, as the file was not kept as UTF-8; use XLSX")
