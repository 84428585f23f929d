"""The few things that differ between SQLite and PostgreSQL, and the project lock."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, models, transaction
from django.db.models.functions import Collate
from psycopg2.extras import execute_values

from annotation.errors import Refused
from annotation.models import Project


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction that runs alone in its project. SQLite's always do."""
    with transaction.atomic():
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
    names = [connection.ops.quote_name(name) for name in columns.split()]
    insert = f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) VALUES "
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"{insert}({', '.join(['%s'] * len(names))})", rows)
        else:
            execute_values(cursor, f"{insert}%s", rows, page_size=5000)


def update_statistics() -> None:
    """After a large write, the query planner must learn how the tables have grown."""
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def validate(instance: models.Model, exclude: Sequence[str] = ()) -> None:
    try:
        instance.full_clean(exclude=exclude)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        subject = f"{instance._meta.verbose_name} {field.replace('_', ' ')}"
        raise Refused(f"{subject.capitalize()}: {' '.join(messages)}") from None
