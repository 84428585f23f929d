"""What a backup says about itself."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from annotation.errors import Refused
from backend.backups.ids import last_ids
from backend.backups.tables import columns, tables

FORMAT = 1
MANIFEST, SECRET_KEY, TABLES, FILES = "vaglio-backup.json", "secret_key", "tables/", "home/"
UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError),
    *(LookupError, TypeError, ValueError),  # whole, but not as vaglio writes it
)


def describe() -> dict[str, Any]:
    return {
        "format": FORMAT,
        "vaglio_version": version("vaglio"),
        "made_at": timezone.now().isoformat(timespec="seconds"),
        "home": str(settings.HOME),
        "migrations": sorted(map(".".join, MigrationRecorder(connection).applied_migrations())),
        "columns": {name: columns(table) for name, table in tables().items()},
        "last_ids": last_ids(),
    }


@contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """Zip's checksums find damage as it is read, so the refusal can come from the block."""
    try:
        with zipfile.ZipFile(path) as archive:
            if MANIFEST not in archive.NameToInfo:
                raise Refused(f"{path} is not a vaglio backup.")
            yield archive
    except UNREADABLE:
        raise Refused(f"{path} is cut off or damaged, or is not a vaglio backup.") from None


def read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    theirs, ours = orjson.loads(archive.read(MANIFEST)), describe()
    if any(theirs[key] != ours[key] for key in ("format", "migrations", "columns")):
        raise Refused(
            f"This backup is from vaglio {theirs['vaglio_version']}, whose tables differ from "
            f"those of this {ours['vaglio_version']}. Restore it with the vaglio that made it, "
            "and upgrade after that."
        )
    return theirs
