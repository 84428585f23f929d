"""Restoring a backup: its files wait aside, and one commit decides whether they count."""

import shutil
import zipfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import IntegrityError, connection, transaction

from annotation.catalogue.shelves import stock_shelves
from annotation.durable import replacing, sync, sync_place, sync_tree
from annotation.errors import Refused
from annotation.jobs.recovery import recover_restored_jobs
from annotation.models import Project
from annotation.progress import Progress
from annotation.storage.database import update_statistics
from backend.backups import manifest, tables
from backend.backups.backing_up import holds_data
from backend.backups.ids import continue_after
from backend.backups.paths import follow_home
from backend.home import RESTORING, SECRET_KEY, SQLITE, start_lock

HARMLESS = ("inbox", "hub", "lost+found")


def restore(path: Path, progress: Progress) -> dict[str, Any]:
    with start_lock(settings.HOME), manifest.opened(path) as archive:
        described, files = manifest.read_manifest(archive), _files_of(archive)
        _refuse_used_home({each.filename.split("/")[1] for each in files}, path)
        key = archive.read(manifest.SECRET_KEY)
        try:
            _unpack(archive, files, progress)
            with connection.constraint_checks_disabled(), transaction.atomic():
                with tables.refilling():
                    rows = _write_tables(archive, progress)
                    progress.stage("Checking the tables")
                continue_after(described["last_ids"])
                follow_home(described["home"])
                recover_restored_jobs()
                # Before the commit, since a process reads the key before it settles a restore.
                with replacing(settings.HOME / SECRET_KEY) as file:
                    file.write_bytes(key)
        except IntegrityError as error:
            cause = " ".join(str(error).split())
            raise Refused(f"The tables in {path} do not fit together: {cause}") from None
        finally:
            settle_restore()
    update_statistics()
    for project in Project.objects.all():
        stock_shelves(project, progress)  # or the first page would wait for it
    return {"rows": rows, "files": len(files), "made_at": described["made_at"]}


def settle_restore() -> None:
    """Finish a restore whose rows were committed, or clear away one whose rows were not."""
    aside = settings.HOME / RESTORING
    if holds_data():
        for folder in list(aside.glob(f"{manifest.FILES}*")):
            folder.rename(settings.HOME / folder.name)
        sync(settings.HOME)
    shutil.rmtree(aside, ignore_errors=True)


def _files_of(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    files = [each for each in archive.infolist() if each.filename.startswith(manifest.FILES)]
    for each in files:
        parts = each.filename.replace("\\", "/").split("/")
        if len(parts) < 3 or {"", ".", ".."} & set(parts) or parts[1] == RESTORING:
            raise Refused(f"The backup names a file outside its folders: {each.filename!r}.")
    return files


def _refuse_used_home(folders: set[str], backup: Path) -> None:
    advice = "Restore needs a new VAGLIO_HOME, and on PostgreSQL an empty database."
    if holds_data():
        raise Refused(f"This installation already holds accounts or projects. {advice}")
    if connection.vendor != "sqlite" and (settings.HOME / SQLITE).stat().st_size:
        raise Refused(f"{settings.HOME} already holds an SQLite database. {advice}")
    # Even a cache would pass for that of the restored rows with the same ids.
    used = (each for each in settings.HOME.glob("*/") if each not in backup.resolve().parents)
    folders |= {each.name for each in used if each.name not in HARMLESS and any(each.iterdir())}
    if taken := sorted(name for name in folders if (settings.HOME / name).exists()):
        raise Refused(f"{settings.HOME} already holds {', '.join(taken)}. {advice}")


def _unpack(archive: zipfile.ZipFile, files: list[zipfile.ZipInfo], progress: Progress) -> None:
    aside = settings.HOME / RESTORING
    (aside / manifest.FILES).mkdir(parents=True)
    progress.stage("Unpacking the files", sum(each.file_size for each in files))
    for each in files:
        archive.extract(each, aside)
        progress.advance(each.file_size)
    sync_tree(aside)
    sync_place(aside / manifest.FILES)


def _write_tables(archive: zipfile.ZipFile, progress: Progress) -> int:
    members = {t: archive.getinfo(manifest.TABLES + name) for name, t in tables.tables().items()}
    progress.stage("Filling the tables", sum(each.file_size for each in members.values()))
    rows = 0
    for table, entry in members.items():
        with archive.open(entry) as member:
            for line in member:
                rows += tables.write_rows(table, line)
                progress.advance(len(line))
    return rows
