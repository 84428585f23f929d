"""What the readers of CSV, XLSX and Parquet have in common."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

Row = Sequence[str]
Rows = Iterator[tuple[int, Row]]  # numbered as a spreadsheet program shows them


class Sheet(NamedTuple):
    """A place where the table may be: a sheet of a workbook, or a text under one separator."""

    name: str  # only a workbook's sheets have one
    peek: Callable[[], Rows]  # at least the first rows, leaving the file as it was
    read: Callable[[], Rows]
