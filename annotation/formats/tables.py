"""Tables in CSV, TSV, XLSX or Parquet, read as a stream. Every cell is text."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from annotation.errors import Refused
from annotation.formats.delimited import csv_stream, delimited_sheets
from annotation.formats.files import open_input, seekable
from annotation.formats.parquet import parquet_sheets
from annotation.formats.sheets import Row, Rows, Sheet
from annotation.formats.xlsx_reader import workbook_sheets
from annotation.formats.xlsx_writer import xlsx_stream
from annotation.progress import Progress

MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
}
WRITERS = {"xlsx": xlsx_stream, "csv": csv_stream}
INDEXED = {b"PK\x03\x04": workbook_sheets, b"PAR1": parquet_sheets}
HEADER_WITHIN = 20
MAX_SHEETS = 100
MAX_ROWS_IN_MEMORY = 200_000

Wanted = Mapping[str, Sequence[str]]  # for each column, the headings that it goes by, best first


class Table(NamedTuple):
    sheet: Sheet
    header_number: int
    header: Row
    places: dict[str, int]  # of the wanted columns that it has

    def rows(self) -> Rows:
        """Those below the header that are neither blank nor the header again."""
        width = len(self.header)
        needed = max(self.places.values(), default=0) + 1
        for number, row in self.sheet.read():
            if number <= self.header_number or row == self.header or not "".join(row).strip():
                continue
            # In a workbook, cells cannot slip into the next column.
            if not self.sheet.name and len(row) != width:
                if "".join(row[width:]).strip():
                    raise Refused(
                        f"row {number:,} has more cells than the header; quote text with commas"
                    )
                if len(row) < needed:
                    raise Refused(
                        f"row {number:,} has fewer cells than the header; is the file cut off?"
                    )
            yield number, [*row, *[""] * (width - len(row))] if len(row) < width else row

    def require(self, names: Iterable[str], advice: str = "") -> None:
        if missing := [name for name in names if name not in self.places]:
            noun = "columns" if len(missing) > 1 else "column"
            listed = " and ".join(filter(None, [", ".join(missing[:-1]), missing[-1]]))
            headings = ", ".join(repr(cell[:30]) for cell in self.header[:12] if cell)
            raise Refused(f"no row names the {noun} {listed} (its header is: {headings}){advice}")


@contextmanager
def open_table(stream: io.BufferedReader, wanted: Wanted) -> Iterator[Table]:
    """The header is the first row that names the most wanted columns, or else looks like one."""
    with ExitStack() as stack:
        if indexed := INDEXED.get(stream.peek()[:4]):
            sheets = indexed(stack.enter_context(seekable(stream)))[:MAX_SHEETS]
        else:
            sheets = delimited_sheets(stream)
        found = [table for sheet in sheets if (table := _likeliest(sheet, wanted))]
        if not found:
            raise Refused("it is empty")
        best = max(found, key=_likeness)
        rivals = [each.sheet.name for each in found if each.places.keys() == best.places.keys()]
        if best.sheet.name and len(best.places) > 1 and len(rivals) > 1:
            raise Refused(f"the sheets {rivals[0]} and {rivals[1]} both hold the table; keep one")
        keys = [heading_key(cell) for cell in best.header]
        for name, place in best.places.items():
            if keys.count(keys[place]) > 1:
                raise Refused(f"row {best.header_number} names the column {name} twice")
        yield best


def read_table(
    path: Path, required: Sequence[str], optional: Sequence[str] = ()
) -> list[tuple[int, dict[str, str]]]:
    """A small table's rows with their numbers, without the spaces around each cell."""
    wanted = {name: [name] for name in (*required, *optional)}
    with open_input(path, Progress()) as stream, open_table(stream, wanted) as table:
        table.require(required)
        rows = table._replace(places={name: table.places[name] for name in required}).rows()
        records = [
            (number, {name: row[at].strip() for name, at in table.places.items()})
            for number, row in islice(rows, MAX_ROWS_IN_MEMORY + 1)
        ]
        if len(records) > MAX_ROWS_IN_MEMORY:
            raise Refused(f"it has more than {MAX_ROWS_IN_MEMORY:,} rows")
        return records


def table_bytes(rows: Iterable[Row], kind: str) -> bytes:
    return b"".join(WRITERS[kind](rows))


@lru_cache(maxsize=256)  # JSON repeats its headings in every record
def heading_key(heading: str) -> str:
    """`Question ID`, `question_id` and `questionId` are one."""
    return re.sub(r"[\s_\-\ufeff]", "", heading).casefold()


def _likeliest(sheet: Sheet, wanted: Wanted) -> Table | None:
    tables = []
    for number, row in islice(sheet.peek(), HEADER_WITHIN):
        keys = {heading_key(cell): place for place, cell in enumerate(row) if cell.strip()}
        places = {
            name: keys[heading_key(heading)]
            for name, headings in wanted.items()
            for heading in reversed(headings)
            if heading_key(heading) in keys
        }
        if keys:
            tables.append(Table(sheet, number, row, places))
    return max(tables, key=_likeness, default=None)


def _likeness(table: Table) -> tuple[int, ...]:
    filled = [cell for cell in table.header if cell.strip()]
    unpadded = not any(cell.startswith(" ") for cell in filled)
    # A title has a cell or two, and one known word may be a cell of any row.
    known = len(table.places) if len(table.places) > 1 else 0
    return known, min(len(filled), 4), -table.header_number, unpadded
