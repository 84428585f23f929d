"""Removing rows with all that refers to them, and their folders, whatever the tables are."""

import shutil
import time
from collections.abc import Sequence
from typing import Any

from django.db import connection, models

ROWS_AT_ONCE = 1000


def purge(rows: models.QuerySet[Any]) -> None:
    """Unlike `delete`, it goes in short steps and loads no rows. If it is killed, call it again."""
    model = rows.model
    while pks := list(rows.order_by().values_list("pk", flat=True)[:ROWS_AT_ONCE]):
        for key in _keys_to(model):
            referring = _rows(key.model, key.name, pks)
            if _can_stay(key):
                referring.update(**{key.name: None})
            else:
                purge(referring)
        some = _rows(model, "pk", pks)
        for row in some if hasattr(model, "folder") else ():
            shutil.rmtree(row.folder, ignore_errors=True)
        started = time.monotonic()
        some._raw_delete(some.db)
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            # Its writers do not queue: they try again later, and must then find the lock free.
            time.sleep(time.monotonic() - started)


def dependants(row: models.Model) -> list[models.QuerySet[Any]]:
    """What refers to the row and cannot stay without it, hidden or not."""
    keys = (key for key in _keys_to(type(row)) if not _can_stay(key))
    return [_rows(key.model, key.name, [row.pk]) for key in keys]


def _can_stay(key: Any) -> bool:
    """A revision outlives the silver that its author was shown."""
    return bool(key.null) and key.remote_field.on_delete is not models.CASCADE


def _keys_to(model: type[models.Model]) -> list[Any]:
    fields = model._meta.get_fields(include_hidden=True)
    return [field.field for field in fields if isinstance(field, models.ManyToOneRel)]


def _rows(model: type[models.Model], field: str, pks: Sequence[Any]) -> models.QuerySet[Any]:
    return model._base_manager.filter(**{f"{field}__among": pks})
