"""Writing a backup while people and jobs go on working."""

import os
import shutil
import zipfile
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings

from annotation.durable import replacing
from annotation.errors import Refused
from annotation.importing.inputs import inbox_folder
from annotation.models import Project, User
from annotation.progress import Progress
from annotation.storage.database import snapshot
from backend.backups import manifest, tables
from backend.backups.paths import model_folders, stored_folders

ATTEMPTS = 3


class _Overtaken(Exception):
    """A folder of the snapshot was deleted, or may have been, before it was copied."""


def holds_data() -> bool:
    return User.objects.exists() or Project.objects.exists()


def back_up(path: Path, progress: Progress) -> dict[str, Any]:
    if not holds_data():
        raise Refused(f"There is nothing to back up in {settings.HOME}. Is VAGLIO_HOME right?")
    _refuse_other_file(path)
    for _ in range(ATTEMPTS):
        try:
            with replacing(path) as part, _new_archive(part) as archive:
                return _write(archive, progress)
        except _Overtaken:
            progress.log("Something was deleted meanwhile, so the backup starts again.")
        except OSError as error:
            raise Refused(f"The backup cannot be written to {path}: {error.strerror}.") from None
    raise Refused("Data kept being deleted during the backup. Try again.")


def _refuse_other_file(path: Path) -> None:
    if path.exists() and (not path.is_file() or path.stat().st_size):
        refusal = Refused(f"{path} exists, and is not an earlier backup. Name a new file.")
        if not (path.is_file() and zipfile.is_zipfile(path)):
            raise refusal
        with zipfile.ZipFile(path) as archive:
            if manifest.MANIFEST not in archive.NameToInfo:
                raise refusal


def _new_archive(path: Path) -> zipfile.ZipFile:
    return zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)


def _write(archive: zipfile.ZipFile, progress: Progress) -> dict[str, Any]:
    with snapshot():
        described, stored, models = manifest.describe(), stored_folders(), model_folders()
        rows = _write_tables(archive, progress)
    # A folder is whole before its row is committed, and stays so while that row can be seen.
    inside = {each for each in models if _is_kept(each)}
    files = _write_folders(archive, stored | inside, progress)
    if stored - stored_folders():
        raise _Overtaken
    archive.writestr(manifest.SECRET_KEY, settings.SECRET_KEY)
    archive.writestr(manifest.MANIFEST, orjson.dumps(described, option=orjson.OPT_INDENT_2))
    return {"rows": rows, "files": files, "left_out": sorted(map(str, models - inside))}


def _is_kept(model: Path) -> bool:
    return settings.HOME in model.parents and not model.is_relative_to(inbox_folder())


def _write_tables(archive: zipfile.ZipFile, progress: Progress) -> int:
    total = sum(table._base_manager.count() for table in tables.tables().values())
    progress.stage("Copying the tables", total)
    for name, table in tables.tables().items():
        with archive.open(manifest.TABLES + name, "w", force_zip64=True) as member:
            for line, count in tables.read_rows(table):
                member.write(line)
                progress.advance(count)
    return total


def _write_folders(archive: zipfile.ZipFile, folders: set[Path], progress: Progress) -> int:
    outermost = (each for each in folders if folders.isdisjoint(each.parents))
    files = sorted(
        os.path.join(parent, name)  # noqa: PTH118 - a Path for each photo would take much memory
        for folder in outermost
        for parent, _, names in os.walk(folder)
        for name in names
    )
    progress.stage("Copying the files", len(files))
    for path in map(Path, files):
        name = manifest.FILES + path.relative_to(settings.HOME).as_posix()
        try:
            # Photos, features and weights do not shrink enough to be worth the time.
            entry = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
            with path.open("rb") as file, archive.open(entry, "w") as member:
                shutil.copyfileobj(file, member, 1024**2)
        except FileNotFoundError:
            raise _Overtaken from None
        except PermissionError:
            raise Refused(f"{path} cannot be read. Back up as the owner of the home.") from None
        progress.advance()
    return len(files)
