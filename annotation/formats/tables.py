"""Spreadsheets, as CSV, TSV or XLSX. Every cell is text."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from annotation.errors import Refused
from annotation.formats.files import open_input
from annotation.progress import Progress

MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
}
MAX_BYTES = 20 * 1024**2
MAX_UNPACKED_BYTES = 200 * 1024**2
MAX_ROWS = 200_000
MAX_COLUMNS = 100
HEADER_WITHIN = 20
# A spreadsheet program would run such a cell of a CSV file; a quote before it makes it text.
_formula = re.compile(r"'*[=+\-@\t\r]").match

Row = Sequence[str]
Record = tuple[int, dict[str, str]]


class _Unreadable(Refused):
    pass


def read_table(path: Path, required: Sequence[str]) -> list[Record]:
    """Each row below the header that names the `required` columns, with its number."""
    with open_input(path, Progress()) as stream:
        content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise Refused(f"it is larger than {MAX_BYTES // 1024**2} MB")
        for rows in _sheets(content) if content.startswith(b"PK") else _readings(content):
            numbered = enumerate(rows, 1)
            if header := _header(numbered, required):
                return list(_records(numbered, header))
        raise Refused(f"no row names the columns {' and '.join(required)}")


def table_bytes(rows: Iterable[Row], kind: str) -> bytes:
    if kind == "csv":
        text = io.StringIO()
        csv.writer(text).writerows([f"'{c}" if _formula(c) else c for c in row] for row in rows)
        return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for number, row in enumerate(rows):
        if number == 0:
            sheet.freeze_panes = "A2"
            for index in range(len(row)):
                sheet.column_dimensions[get_column_letter(index + 1)].width = 24
        cells = [WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(_escape, text)) for text in row]
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def _escape(control: re.Match[str]) -> str:
    return f"_x{ord(control[0]):04X}_"


def _names(row: Row) -> list[str]:
    return ["_".join(cell.lower().split()) for cell in row]


def _header(rows: Iterator[tuple[int, Row]], required: Sequence[str]) -> list[str] | None:
    with suppress(_Unreadable):  # under another separator, quotes fall in the middle of cells
        for number, row in islice(rows, HEADER_WITHIN):
            if set(required) <= set(names := _names(row)):
                if twice := [name for name, count in Counter(names).items() if name and count > 1]:
                    raise Refused(f"row {number} names the column {twice[0]} twice")
                return names
    return None


def _records(rows: Iterator[tuple[int, Row]], header: list[str]) -> Iterator[Record]:
    for number, row in rows:
        cells = [cell.strip() for cell in row]
        if number > MAX_ROWS:
            raise Refused(f"it has more than {MAX_ROWS:,} rows")
        if any(cells[len(header) :]):
            raise Refused(f"row {number} has more cells than the header; quote text with commas")
        if any(cells) and _names(row) != header:
            yield number, dict(zip(header, cells, strict=False))


def _readings(content: bytes) -> Iterator[Iterator[Row]]:
    """The text under each separator. Only the right one yields the header."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refused("it is not UTF-8; save it as XLSX, or as CSV UTF-8") from None
    return (_csv_rows(text, separator) for separator in ",;\t|")


def _csv_rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        for row in reader:
            yield [cell[1:] if cell[:1] == "'" and _formula(cell) else cell for cell in row]
    except csv.Error:
        raise _Unreadable(f"line {reader.line_num} cannot be read; is a quote left open?") from None


def _sheets(content: bytes) -> Iterator[Iterator[Row]]:
    from openpyxl import load_workbook

    try:
        unpacked = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(content)).filelist)
        if unpacked > MAX_UNPACKED_BYTES:
            raise Refused(f"it unpacks to more than {MAX_UNPACKED_BYTES // 1024**2} MB")
        for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True):
            cells = sheet.iter_rows(max_row=MAX_ROWS + 1, max_col=MAX_COLUMNS, values_only=True)
            yield iter([_texts(row) for row in cells])
    except Refused:
        raise
    except Exception:  # The zip, XML and workbook readers each have errors of their own.
        raise Refused("it is not an XLSX workbook, or it is damaged") from None


def _texts(row: Sequence[object]) -> Row:
    from openpyxl.utils.escape import unescape

    last = max((index for index, cell in enumerate(row) if cell is not None), default=-1)
    return ["" if cell is None else unescape(str(cell)) for cell in row[: last + 1]]
