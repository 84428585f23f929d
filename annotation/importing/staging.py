"""Question files, sorted by id on disk so that they can be joined in constant memory."""

import sqlite3
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple, Self

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.formats.question_files import read_questions, unit_of
from annotation.progress import Progress
from annotation.storage.behind import in_background
from annotation.storage.database import insert_into_sqlite

TEXT_PARTS = ("source", "target", "gold")
ROWS_AT_ONCE = 4000  # a statement takes 32,766 values


class Record(NamedTuple):
    part: str
    number: int
    question_id: str
    image_id: str
    question: str
    answer: str
    type: str
    details: str


_as_record = partial(tuple.__new__, Record)  # `Record._make`, without a call into Python


class Staging:
    def __init__(
        self,
        file: Path,
        paths: Mapping[str, Path],
        progress: Progress,
        columns: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        self.columns = columns or {}
        self.paths = paths
        self.progress = progress
        self.size = 0
        self._database = sqlite3.connect(file, check_same_thread=False)

    def __enter__(self) -> Self:
        self._database.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-32000;"
            "PRAGMA threads=2;"
            f"CREATE TABLE record ({', '.join(Record._fields)})"
        )
        try:
            for part in TEXT_PARTS:
                if part in self.paths:
                    self._load(part)
        except BaseException:
            self._database.close()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self._database.close()

    def by_item(self) -> Iterator[dict[str, Record]]:
        """Each question's records, by part."""
        rows = self._database.execute("SELECT * FROM record ORDER BY question_id, rowid")
        parts: dict[str, Record] = {}
        current = None
        for record in map(_as_record, rows):
            if record.question_id != current:
                if parts:
                    yield parts
                parts, current = {}, record.question_id
            if record.part in parts:
                raise self._duplicate(record, parts[record.part])
            parts[record.part] = record
        if parts:
            yield parts

    def refusal(self, record: Record, cause: str) -> Refused:
        path = self.paths[record.part]
        where = f"{unit_of(path)} {record.number:,}: question {record.question_id}"
        return Refused(f"{path.name}: {where}: {cause}{'' if cause.endswith('?') else '.'}")

    def _duplicate(self, record: Record, earlier: Record) -> Refused:
        unit = unit_of(self.paths[record.part])
        cause = f"its id is a duplicate of that of {unit} {earlier.number:,}"
        if record.question_id.isdigit():
            cause += "; did a spreadsheet drop leading zeros?"
        return self.refusal(record, cause)

    def _load(self, part: str) -> None:
        questions = read_questions(self.paths[part], self.progress, self.columns.get(part))
        rows = ((part, number, *question) for number, question in questions)
        with in_background() as run:
            for some in chunks(rows, ROWS_AT_ONCE):
                run(partial(insert_into_sqlite, self._database, "record", some, ROWS_AT_ONCE))
                self.size += len(some)
