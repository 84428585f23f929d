"""Every table's rows, in a form that either database takes as it is."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import orjson
from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, models

from annotation.storage.database import insert_rows

ROWS_AT_ONCE = 1000
Table = type[models.Model]

# By the field's type. Other values are the same on both databases, or orjson makes them so.
PORTABLE: dict[str, Callable[[Any], Any]] = {
    "DateTimeField": lambda moment: str(moment.replace(tzinfo=None)),  # it is in UTC
    "FloatField": lambda number: number if math.isfinite(number) else str(number),
    "UUIDField": lambda uuid: str(uuid).replace("-", ""),
}


def tables() -> dict[str, Table]:
    every = apps.get_models(include_auto_created=True)
    return {each._meta.db_table: each for each in every if each._meta.can_migrate(connection)}


def columns(table: Table) -> list[str]:
    return sorted(field.column for field in _fields(table))


def read_rows(table: Table) -> Iterator[tuple[bytes, int]]:
    """Lines, each a JSON list of rows, with their number. Call in a snapshot."""
    types = {field.column: _type_of(field) for field in _fields(table)}
    names = columns(table)
    changes = [(at, PORTABLE[types[n]]) for at, n in enumerate(names) if types[n] in PORTABLE]
    quote = connection.ops.quote_name
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(map(quote, names))} FROM {quote(table._meta.db_table)}")
        while rows := cursor.fetchmany(ROWS_AT_ONCE):
            if changes:
                rows = _changed(rows, changes)
            yield orjson.dumps(rows, option=orjson.OPT_APPEND_NEWLINE), len(rows)


def write_rows(table: Table, line: bytes) -> int:
    rows, names = orjson.loads(line), columns(table)
    floats = [names.index(f.column) for f in _fields(table) if _type_of(f) == "FloatField"]
    if floats:
        rows = _changed(rows, [(at, float) for at in floats])
    insert_rows(table, " ".join(names), rows)
    return len(rows)


@contextmanager
def refilling() -> Iterator[None]:
    """The tables start empty, and are filled in any order. Call in a transaction."""
    _execute(connection.ops.sql_flush(no_style(), list(tables())))  # Django's permissions
    # PostgreSQL checks a new key with one join, but a deferred one with a query for each row.
    keys = _foreign_keys() if connection.vendor == "postgresql" else []
    _execute([f"ALTER TABLE {table} DROP CONSTRAINT {name}" for table, name, _ in keys])
    yield
    _execute([f"ALTER TABLE {table} ADD CONSTRAINT {name} {key}" for table, name, key in keys])
    connection.check_constraints()
    _execute(connection.ops.sequence_reset_sql(no_style(), list(tables().values())))


def _foreign_keys() -> list[tuple[str, str, str]]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT conrelid::regclass, quote_ident(conname), pg_get_constraintdef(oid) "
            "FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            [list(tables())],
        )
        return cursor.fetchall()


def _fields(table: Table) -> list[Any]:
    fields = table._meta.local_fields
    return [field for field in fields if field.concrete and not field.generated]


def _type_of(field: Any) -> str:
    return _type_of(field.target_field) if field.is_relation else field.get_internal_type()


def _changed(rows: list[Any], changes: list[tuple[int, Callable[[Any], Any]]]) -> list[Any]:
    rows = [list(row) for row in rows]
    for at, change in changes:
        for row in rows:
            if row[at] is not None:
                row[at] = change(row[at])
    return rows


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
