"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.formats.files import bounded_lines
from annotation.formats.sheets import Row, Rows, Sheet

SEPARATORS = ",;\t|"
MAX_LINE_MB = 1
NOT_UTF8 = "it is not UTF-8; save it as XLSX, or as CSV UTF-8"
# A spreadsheet program would run such a cell of a CSV file; a quote before it makes it text.
_formula = re.compile(r"'*[=+\-@\t\r]").match
_undecoded = re.compile("[\udc80-\udcff]").search
_surrogate = re.compile("\udced[\udca0-\udcbf][\udc80-\udcbf]").search


def delimited_sheets(stream: io.BufferedReader) -> list[Sheet]:
    """The text under each separator, with and without spaces around it."""
    start = stream.peek()
    if b"\0" in start[:100]:
        raise Refused(NOT_UTF8)
    head = start.decode("utf-8-sig", "replace")

    def peek(separator: str, padded: bool) -> Rows:
        # Under another separator, quotes fall in the middle of cells.
        with suppress(Refused):
            yield from _rows(io.StringIO(head, newline=""), separator, padded, strict=False)

    def read(separator: str, padded: bool) -> Rows:
        return _rows(_lines(stream), separator, padded)

    ways = [(separator, padded) for padded in (False, True) for separator in SEPARATORS]
    return [Sheet("", partial(peek, *way), partial(read, *way)) for way in ways]


def csv_stream(rows: Iterable[Row]) -> Iterator[bytes]:
    yield "\ufeff".encode()  # without the mark, Excel garbles accents
    for chunk in chunks(rows, 2000):
        text = io.StringIO()
        csv.writer(text).writerows([f"'{c}" if _formula(c) else c for c in row] for row in chunk)
        yield text.getvalue().encode()


def _lines(stream: io.BufferedReader) -> Iterator[str]:
    # Bad bytes are let through, so that the message can name their line.
    text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")
    for number, line in enumerate(bounded_lines(text, MAX_LINE_MB), 1):
        if _undecoded(line):
            cause = "it holds a lone surrogate" if _surrogate(line) else NOT_UTF8
            raise Refused(f"line {number:,}: {cause}")
        yield line


def _rows(lines: Iterable[str], separator: str, padded: bool, strict: bool = True) -> Rows:
    number = 0
    try:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=padded, strict=strict)
        for number, row in enumerate(reader, 1):
            cells = map(str.strip, row) if padded else row
            yield number, [c[1:] if c[:1] == "'" and _formula(c) else c for c in cells]
    except csv.Error:
        raise Refused(
            f"row {number + 1:,} cannot be read; is a quote left open, or the file cut off?"
        ) from None
