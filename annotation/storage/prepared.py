"""Queries that are built once. For those that run at every keypress, Django takes several times
as long to build one as the database takes to answer it.
"""

from collections.abc import Callable
from functools import cache, wraps
from inspect import signature
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from annotation.models.lookups import Slot, as_parameter


def prepared(build: Callable[..., QuerySet[Any]]) -> Callable[..., list[Any]]:
    """For a function that only puts its arguments into a `values_list` query.

    Call the result with keys, texts, or lists for `among`. It returns the database's own tuples,
    so the query should name only texts and numbers.
    """

    @cache
    def compiled() -> tuple[str, tuple[Any, ...]]:
        slots = map(Slot, range(len(signature(build).parameters)))
        return build(*slots).query.sql_with_params()

    @wraps(build)
    def run(*arguments: Any) -> list[Any]:
        sql, fixed = compiled()
        given = [as_parameter(each, connection) for each in arguments]
        with connection.cursor() as cursor:
            cursor.execute(sql, [given[p.place] if isinstance(p, Slot) else p for p in fixed])
            return cursor.fetchall()

    return run


def keys(rows: list[Any]) -> set[int]:
    return {row[0] for row in rows}
