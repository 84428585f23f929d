"""Parquet, with every column as text. It needs the `parquet` extra."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import SEEK_END
from typing import IO

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.extras import require_extra
from annotation.formats.archives import Pipe
from annotation.formats.files import check_unpacked_size
from annotation.formats.sheets import Rows, Sheet
from annotation.formats.text import number_as_text

ROWS_IN_A_GROUP = 20_000


def parquet_sheets(file: IO[bytes]) -> list[Sheet]:
    require_extra("parquet")
    from pyarrow import types
    from pyarrow.parquet import ParquetFile

    with _explained():
        table = ParquetFile(file, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        # A value that repeats is stored once, so rows count for their size too.
        unpacked = sum(group.total_byte_size + 100 * group.num_rows for group in groups)
        check_unpacked_size(file.seek(0, SEEK_END), unpacked)
        plain = (
            *(types.is_string, types.is_large_string, types.is_string_view, types.is_dictionary),
            *(types.is_integer, types.is_float64),
        )
        names = [each.name for each in table.schema_arrow if any(f(each.type) for f in plain)]

    def rows() -> Rows:
        yield 0, names
        number = 0
        with _explained():
            for batch in table.iter_batches(1000, columns=names, use_threads=False):
                for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    number += 1
                    yield number, [cell if type(cell) is str else _text(cell) for cell in row]

    return [Sheet("", rows, rows)]


def parquet_stream(header: Sequence[str], rows: Iterable[Sequence[str | None]]) -> Iterator[bytes]:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    schema = pyarrow.schema((name, pyarrow.string()) for name in header)
    pipe = Pipe()
    with ParquetWriter(pipe, schema) as writer:
        for chunk in chunks(rows, ROWS_IN_A_GROUP):
            columns = [list(column) for column in zip(*chunk, strict=True)]
            writer.write_batch(pyarrow.record_batch(columns, schema=schema))
            yield pipe.drain()
    yield pipe.drain()


def _text(cell: object) -> str:
    return "" if cell is None else str(number_as_text(cell))


@contextmanager
def _explained() -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        yield
    except (ArrowException, OSError, ValueError):
        raise Refused("it is not a Parquet file, or it is damaged or cut off") from None
