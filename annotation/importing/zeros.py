"""Finds ids that a spreadsheet took for numbers.

`0311920` and `00311920` are different questions, so a short id proves nothing alone. It has lost
its zeros if a longer one is about the same photo, and no file holds both.
"""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from annotation.errors import Refused
from annotation.formats.question_files import read_questions, unit_of
from annotation.formats.question_tables import LOST_ZEROS
from annotation.jobs.context import JobContext
from annotation.models import Split

HELD = ""  # as the part of the ids that the project holds

_TWINS = """
    SELECT short.part, short.number, short.id, short.photo, long.part, long.number, long.id,
        long.photo
    FROM ids AS long CROSS JOIN ids AS short USING (bare_id, bare_photo)
    WHERE (long.id GLOB '0*' OR long.photo GLOB '0*') AND short.part != long.part AND CASE
        WHEN short.id = long.id THEN length(short.photo) < length(long.photo)
        ELSE length(short.id) < length(long.id) AND NOT EXISTS (
            SELECT 1 FROM ids AS other
            WHERE (other.bare_id, other.bare_photo) = (long.bare_id, long.bare_photo)
            AND (other.part, other.id) IN (VALUES (short.part, long.id), (long.part, short.id))
        ) END
    LIMIT 1
"""


def refuse_lost_zeros(
    context: JobContext,
    split: Split,
    paths: Mapping[str, Path],
    columns: Mapping[str, Mapping[str, str]],
) -> None:
    """It reads the files again, so call it only when their ids fail to meet."""
    with closing(sqlite3.connect(context.scratch / "zeros.sqlite3")) as database:
        database.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;"
            "CREATE TABLE ids (part, number, id, photo, bare_id, bare_photo)"
        )

        def add(part: str, ids: Iterable[tuple[int, str, str]]) -> None:
            database.executemany(
                "INSERT INTO ids VALUES (?1, ?2, ?3, ?4, ltrim(?3, '0'), ltrim(?4, '0'))",
                ((part, *row) for row in ids),
            )

        add(HELD, split.items.values_list("pk", "question_id", "image_id").iterator())
        for part, path in paths.items():
            questions = read_questions(path, context, columns.get(part))
            add(part, ((number, each.question_id, each.image_id) for number, each in questions))
        database.execute("CREATE INDEX twins ON ids (bare_id, bare_photo)")
        twins = database.execute(_TWINS).fetchone()
    if not twins:
        return
    short, long = twins[:4], twins[4:]
    (part, number, *ids), (other_part, _, *other_ids) = (short, long) if short[0] else (long, short)
    noun, at = ("photo", 1) if ids[0] == other_ids[0] else ("question", 0)
    place = paths[other_part].name if other_part else "the project"
    cause = LOST_ZEROS if short[0] else "the earlier import had lost its leading zeros; undo it"
    raise Refused(
        f"{paths[part].name}: {unit_of(paths[part])} {number:,}: {noun} {ids[at]} is "
        f"{other_ids[at]} in {place}: {cause}."
    )
