"""The few things that differ between SQLite and PostgreSQL, and the project lock."""

import csv
import io
import math
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import chain
from threading import Lock
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, models, transaction
from django.db.models.functions import Collate

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.models import Project

# SQLite's writers do not queue: they sleep and try again, and one can lose every time.
_turn = Lock()


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction that runs alone in its project. SQLite's always do."""
    takes_turns = connection.vendor == "sqlite" and not connection.in_atomic_block
    with _turn if takes_turns else nullcontext(), transaction.atomic():
        if connection.features.has_select_for_update:
            Project.objects.select_for_update(no_key=True).get(pk=project.pk)
        yield


def mark_changed(project: Project, by_batch: bool = False) -> None:
    """Call in the transaction that changes what a release would hold."""
    Project.objects.filter(pk=project.pk).update(
        version=models.F("version") + 1, bulk_version=models.F("bulk_version") + int(by_batch)
    )


@contextmanager
def snapshot() -> Iterator[None]:
    """Read the database as it stands now, without keeping writers waiting."""
    connection.ensure_connection()
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            # An IMMEDIATE transaction takes the write lock even to read.
            stack.callback(setattr, connection, "transaction_mode", "IMMEDIATE")
            connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
        stack.enter_context(transaction.atomic())
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        yield


def bytewise(field: str) -> Collate:
    """An order that is the same on every database and in every locale."""
    return Collate(field, "BINARY" if connection.vendor == "sqlite" else "C")


def insert_rows(model: type[models.Model], columns: str, rows: Sequence[Sequence[Any]]) -> None:
    """Like `bulk_create`, without building a model instance for each of a million rows."""
    table = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns.split()))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            insert_into_sqlite(cursor.connection, table, rows)
        elif rows:
            text = io.StringIO()
            # The writer would quote None, but leaves a number bare.
            csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
                [math.nan if cell is None else cell for cell in row] if None in row else row
                for row in rows
            )
            text.seek(0)
            cursor.copy_expert(f"COPY {table} FROM STDIN (FORMAT csv, NULL 'nan')", text, 2**20)


def insert_into_sqlite(
    database: sqlite3.Connection, table: str, rows: Iterable[Sequence[Any]], at_once: int = 50
) -> None:
    """A statement for fifty rows takes half the time of fifty statements."""
    for some in chunks(rows, at_once):
        values = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        database.execute(f"INSERT INTO {table} VALUES {values}", list(chain.from_iterable(some)))


def update_statistics(only: type[models.Model] | None = None) -> None:
    """After a large write, the query planner must learn how the tables have grown."""
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE {only._meta.db_table if only else ''}")


def validate(instance: models.Model, exclude: Sequence[str] = ()) -> None:
    try:
        instance.full_clean(exclude=exclude)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        subject = f"{instance._meta.verbose_name} {field.replace('_', ' ')}"
        raise Refused(f"{subject.capitalize()}: {' '.join(messages)}") from None
