"""Questions as the rows of a table."""

import io
import re
from collections.abc import Iterator, Mapping
from operator import itemgetter

from annotation.errors import Refused
from annotation.formats.gqa import Question
from annotation.formats.tables import Wanted, open_table
from annotation.formats.text import clean_id, clean_text, number_as_text

# The headings that each column goes by: ours, then GQA's and LXMERT's.
HEADINGS = {
    "question_id": ["question_id", "qid", "id"],
    "image_id": ["image_id", "img_id"],
    "question": ["question", "sent"],
    "answer": ["answer", "label"],
}
LOST_ZEROS = "the ids have lost their leading zeros; use XLSX, or open the id column as text"
_number = re.compile(r"(\d+)[.,]0+|\d([.,]\d+)?[eE]\+\d+").fullmatch


def wanted_columns(chosen: Mapping[str, str]) -> Wanted:
    """`chosen` holds the headings of the columns that go by none of the usual ones."""
    return {name: [chosen[name]] if name in chosen else usual for name, usual in HEADINGS.items()}


def read_question_rows(
    stream: io.BufferedReader, chosen: Mapping[str, str]
) -> Iterator[tuple[int, Question]]:
    with open_table(stream, wanted_columns(chosen)) as table:
        table.require(HEADINGS, "; choose the columns in the preview, or with --column")
        if len(set(table.places.values())) < len(HEADINGS):
            raise Refused("one column is chosen twice")
        cells = itemgetter(*(table.places[name] for name in HEADINGS))
        for number, row in table.rows():
            try:
                yield number, plain_question(*cells(row))
            except Refused as error:
                raise Refused(f"row {number:,}: {error}") from None


def plain_question(
    question_id: object, image_id: object, question: object, answer: object
) -> Question:
    return Question(
        table_id(question_id, "question_id"),
        table_id(image_id, "image_id"),
        clean_text(question, "question"),
        clean_text(number_as_text(answer), "answer"),
    )


def table_id(cell: object, name: str) -> str:
    """Programs that take an id for a number write 12 as 12.0, and a long one as 1.2E+11."""
    text = clean_id(cell, name).strip()
    if not (number := _number(text)):
        return text
    if not number[1]:
        raise Refused(f"{name} {text} was rounded as a number; format the column as text")
    return number[1]
