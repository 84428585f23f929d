"""Question files, sorted by id on disk so that they can be joined in constant memory."""

import sqlite3
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, Self

from annotation.errors import Refused
from annotation.formats.question_files import read_questions
from annotation.progress import Progress

TEXT_PARTS = ("source", "target", "gold")


class Record(NamedTuple):
    part: str
    number: int
    question_id: str
    image_id: str
    question: str
    answer: str
    type: str | None
    details: str | None


class Staging:
    def __init__(self, file: Path, paths: Mapping[str, Path], progress: Progress) -> None:
        self.paths = paths
        self.progress = progress
        self.size = 0
        self._database = sqlite3.connect(file)

    def __enter__(self) -> Self:
        self._database.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-32000;"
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
        for _, group in groupby(rows, itemgetter(Record._fields.index("question_id"))):
            parts: dict[str, Record] = {}
            for record in map(Record._make, group):
                if earlier := parts.get(record.part):
                    raise self.refusal(record, f"its id is also that of record {earlier.number:,}")
                parts[record.part] = record
            yield parts

    def refusal(self, record: Record, cause: str) -> Refused:
        name = self.paths[record.part].name
        return Refused(f"{name}: record {record.number:,}: question {record.question_id}: {cause}.")

    def _load(self, part: str) -> None:
        questions = read_questions(self.paths[part], self.progress)
        self.size += self._database.executemany(
            f"INSERT INTO record VALUES ({', '.join('?' * len(Record._fields))})",
            ((part, number, *question) for number, question in questions),
        ).rowcount
