"""The last id that each table gave. Rules and releases still name rows that were deleted, so a
restored table must not give their ids again.
"""

from django.db import connection

from backend.backups.tables import tables

SEQUENCE = "pg_get_serial_sequence(%s, 'id')::regclass"


def last_ids() -> dict[str, int]:
    numbered = [name for name, table in tables().items() if table._meta.auto_field]
    return {name: _last_id(name) for name in numbered}


def continue_after(ids: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for name, last in last_ids().items():
            if ids[name] <= last:
                continue
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [name, ids[name]])
            else:
                cursor.execute(f"SELECT setval({SEQUENCE}, %s)", [name, ids[name]])


def _last_id(name: str) -> int:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [name])
        else:
            cursor.execute(f"SELECT pg_sequence_last_value({SEQUENCE})", [name])
        return cursor.fetchone()[0] or 0
