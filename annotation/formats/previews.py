"""A first look at a table of questions."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from annotation.formats.files import open_input
from annotation.formats.question_files import unit_in
from annotation.formats.question_tables import HEADINGS
from annotation.formats.sheets import Row
from annotation.formats.tables import open_table
from annotation.progress import Progress

ROWS, COLUMNS, CHARACTERS = 4, 100, 200


class Preview(NamedTuple):
    header: Row
    rows: list[Row]
    columns: dict[str, str | None]


def preview(path: Path) -> Preview:
    """JSON names its own fields, so it has nothing to show."""
    with open_input(path, Progress()) as stream:
        if unit_in(stream) != "row":
            return Preview([], [], {})
        with open_table(stream, HEADINGS) as table:
            rows = [_shown(row[: len(table.header)]) for _, row in islice(table.rows(), ROWS)]
            found = {name: table.header[place] for name, place in table.places.items()}
            return Preview(_shown(table.header), rows, dict.fromkeys(HEADINGS) | found)


def _shown(row: Row) -> Row:
    return [cell[:CHARACTERS] for cell in row[:COLUMNS]]
