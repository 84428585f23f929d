"""The folders that rows name."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings

from annotation.models import Batch, FeatureSet, Job, Project, Run
from annotation.models.tunings import Tuning
from backend.backups.tables import Table, tables

# Where a person may have given a model as a folder.
MODELS: dict[Table, list[str]] = {
    Project: ["translation_model", "back_translation_model"],
    Tuning: ["base"],
    FeatureSet: ["grid_model"],
}
# Also where such a path, or one in the inbox, is repeated.
PATHS: dict[Table, list[str]] = MODELS | {
    Batch: ["origin"],
    FeatureSet: ["grid_model", "origin"],
    Job: ["arguments"],
    Run: ["feature_origin", "overrides"],
}


def stored_folders() -> set[Path]:
    """Each row's `folder`. An unpublished batch is still being written, or is to be swept."""
    owners = (table for table in tables().values() if hasattr(table, "folder"))
    rows: Iterator[Any] = (row for table in owners for row in table._default_manager.iterator())
    return {row.folder for row in rows if getattr(row, "published", True)}


def model_folders() -> set[Path]:
    """They are the user's, and may be anywhere."""
    rows = (row for t, fields in MODELS.items() for row in t._base_manager.values_list(*fields))
    return {Path(name) for row in rows for name in row if Path(name).is_absolute()}


def follow_home(old_home: str) -> None:
    """Paths into the old home become paths into this one. People's text is not looked at."""
    old, new = (orjson.dumps(f"{home}/")[:-1] for home in (old_home, settings.HOME))
    for table, fields in PATHS.items():
        for row in table._base_manager.values("pk", *fields):
            moved = orjson.loads(orjson.dumps(row).replace(old, new))
            if moved != row:
                table._base_manager.filter(pk=moved.pop("pk")).update(**moved)
