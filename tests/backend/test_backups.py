import json
import math
import pickle
import random
import stat
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg2
import pytest
from django.conf import settings
from django.core.management import call_command
from django.db import connection

from annotation.administration.deleting import delete
from annotation.administration.projects import change_settings
from annotation.administration.tokens import new_token
from annotation.corrections.fixes import apply_fix
from annotation.errors import Refused
from annotation.evaluation.experiments import order_evaluation
from annotation.importing.job import order_import
from annotation.language.fixes import Fix
from annotation.models import Job, Project, Release, Revision, User
from annotation.progress import Progress
from annotation.storage.batches import sweep_abandoned
from backend.backups import manifest, tables
from backend.backups.backing_up import back_up
from backend.backups.paths import stored_folders
from backend.backups.restoring import restore
from tests.backend import servers
from tests.builders import (
    answers,
    english,
    exported,
    features,
    file_of,
    italian,
    load,
    release,
    run,
    save,
    scratch,
)
from tests.installation import Installation

AWKWARD = ["", "nan", "\\N", "\\.", 'a,"b"\t\\n\r\n\\.\n', "100% è 🙂\u2028", "%s"]
# Through the ORM, so that it shares nothing with the code under test.
EVERY_ROW = """
import pickle, sys
from backend.bootstrap import start_django
start_django()
from django.apps import apps
models = apps.get_models(include_auto_created=True)
rows = {each._meta.db_table: list(each._base_manager.order_by("pk").values()) for each in models}
sys.stdout.buffer.write(pickle.dumps(rows))
"""
KILLED_RESTORE = """
import os, sys
from backend.bootstrap import start_django
start_django()
from backend.backups import restoring
from backend.cli import main
setattr(restoring, sys.argv[1], lambda *_: os.kill(os.getpid(), 9))
main(["restore", sys.argv[2]])
"""


@pytest.fixture
def worked_on(project, ann, client_of):
    load(project, features=features("p1"))
    save(project, ann, "q1", answer="nera", seconds=0.1 + 0.2)
    run(order_evaluation(project, "testdev", baseline="majority"))
    client_of(ann)
    return project


@pytest.fixture
def backup(worked_on, tmp_path):
    back_up(tmp_path / "backup.zip", Progress())
    return tmp_path / "backup.zip"


@pytest.fixture
def empty_home(backup, settings, tmp_path):
    return use_empty_home(settings, tmp_path)


def use_empty_home(settings, tmp_path):
    """The tests' own database, emptied after the backup was made."""
    call_command("flush", interactive=False)
    if connection.vendor == "sqlite":
        connection.cursor().execute("DELETE FROM sqlite_sequence")
    settings.HOME = tmp_path / "empty"
    settings.HOME.mkdir()
    (settings.HOME / "vaglio.sqlite3").touch()
    return settings.HOME


def rows_in(env):
    return pickle.loads(subprocess.check_output([sys.executable, "-c", EVERY_ROW], env=env))


def files_in(home):
    found = (p for p in home.glob("*/**/*") if p.is_file() and "catalogue" not in p.parts)
    return {path.relative_to(home): path.read_bytes() for path in found}


def rewritten(backup, changes):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path := scratch() / "b.zip", "w") as new:
        for name, content in ({n: old.read(n) for n in old.namelist()} | changes).items():
            new.writestr(name, content)
    return path


def test_every_table_and_file_goes_to_postgresql_and_back(worked_on, ann, vaglio, tmp_path):
    for text in AWKWARD:
        save(worked_on, ann, "q2")
        newest = Revision.objects.filter(pk=Revision.objects.latest("pk").pk)
        newest.update(comment=text, seconds=math.inf)
    gone = worked_on.splits.create(name="gone", batch=worked_on.batches.first()).pk
    worked_on.splits.filter(pk=gone).delete()
    Job.objects.update(result={"texts": AWKWARD, "none": None})
    token, rows = new_token(ann), rows_in(servers.sharing_the_tests_database())
    tables = {name for name in connection.introspection.table_names() if "sqlite_" not in name}
    assert set(rows) == tables - {"django_migrations"}
    files = {
        name: content
        for name, content in files_in(settings.HOME).items()
        if name.parts[0] in ("imports", "releases", "scores")
    }
    assert {name.parts[0] for name in files} == {"imports", "releases", "scores"}
    back_up(file := tmp_path / "backup.zip", Progress())
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    with servers.postgres() as database:
        between = Installation(tmp_path / "between", database.url, "")
        between("restore", file)
        between("backup", file)
        assert "already holds accounts" in between.command("restore", file).stderr
        more = between("import", "gqa", "--split", "train", "--source", file_of(english(3, 7)))
        assert more["job"] == Job.objects.latest("pk").pk + 1
        with closing(psycopg2.connect(database.url)) as other, other.cursor() as cursor:
            cursor.execute("SELECT max(id) FROM annotation_split")
            assert cursor.fetchone() == (gone + 1,)
    vaglio("restore", file)

    # The jobs name files in the tests' home.
    for job in rows["annotation_job"]:
        moved = json.dumps(job["arguments"]).replace(str(settings.HOME), str(vaglio.home))
        job["arguments"] = json.loads(moved)
    assert rows_in(vaglio.env) == rows
    assert files_in(vaglio.home) == files
    assert (vaglio.home / "secret_key").read_text() == settings.SECRET_KEY
    vaglio.serve("--no-workers")
    assert vaglio.api(token, "projects/gqa/items/")["count"] == 6


def test_a_restored_project_gives_no_deleted_id_to_a_new_row(project, ann, settings, tmp_path):
    """A rule names the test split that taught it by its id, and must not take another for it."""
    save(project, ann, "q1", answer="scuro")
    apply_fix(project, ann, Fix("answer", "black", "nero", "scuro"))
    delete(deleted := project.splits.get(), "testdev")
    sweep_abandoned(project)
    back_up(file := tmp_path / "backup.zip", Progress())
    use_empty_home(settings, tmp_path)
    restore(file, Progress())
    load(project, "train", source=english(), target=italian())
    assert project.splits.get().pk > deleted.pk
    assert answers(exported(project, "train.json"))["q1"] == "nero"


def test_every_kind_of_column_is_one_that_the_round_trip_has_tried():
    kinds = {tables._type_of(f) for each in tables.tables().values() for f in tables._fields(each)}
    plain = ("IntegerField", "AutoField", "BooleanField", "CharField", "TextField", "JSONField")
    others = {kind for kind in kinds if not kind.endswith((*plain, "IPAddressField"))}
    assert others == set(tables.PORTABLE)


class Meanwhile(Progress):
    """Does something once, on another connection, as a stage begins."""

    def __init__(self, stage, action):
        self.actions = {stage: action}

    def stage(self, name, total=0):
        if action := self.actions.pop(name, None):
            with ThreadPoolExecutor(1) as other:
                other.submit(action).result()
                other.submit(lambda: connection.close()).result()


def held(backup, model):
    with zipfile.ZipFile(backup) as archive:
        lines = archive.read(manifest.TABLES + model._meta.db_table).splitlines()
        folders = {name.split("/")[2] for name in archive.namelist() if "home/releases/" in name}
    return sum(len(json.loads(line)) for line in lines), len(folders)


def test_a_backup_is_of_one_moment_and_keeps_nobody_waiting(worked_on, ann, tmp_path):
    def work():
        save(worked_on, ann, "q2")
        release(worked_on)

    back_up(file := tmp_path / "backup.zip", Meanwhile("Copying the tables", work))
    assert (Revision.objects.count(), Release.objects.count()) == (2, 2)
    assert held(file, Revision) == held(file, Release) == (1, 1)


def test_a_backup_starts_again_if_a_folder_is_deleted_under_it(worked_on, tmp_path):
    progress = Meanwhile("Copying the files", Release.objects.all().delete)
    back_up(file := tmp_path / "backup.zip", progress)
    assert held(file, Release) == (0, 0)


def test_a_backup_replaces_only_a_backup_and_only_with_a_whole_one(backup, tmp_path):
    def fail():
        raise OSError(28, "No space left on device")

    earlier = backup.read_bytes()
    with pytest.raises(Refused, match="No space left"):
        back_up(backup, Meanwhile("Copying the files", fail))
    assert (backup.read_bytes(), list(tmp_path.iterdir())) == (earlier, [backup])
    for other in (file_of(b"notes"), scratch()):
        with pytest.raises(Refused, match="not an earlier backup"):
            back_up(other, Progress())
    call_command("flush", interactive=False)
    with pytest.raises(Refused, match="nothing to back up"):
        back_up(backup, Progress())


def test_jobs_recover_and_paths_follow_the_home_but_people_s_text_does_not(
    worked_on, backup, tmp_path, request
):
    model, old_home = file_of(b"{}", "config.json").parent, settings.HOME
    words = f"{model}/ is the model"
    outside = {"back_translation_model": str(tmp_path), "guidelines": words}
    change_settings(worked_on, translation_model=str(model), **outside)
    order = order_import(worked_on, "train", {"source": file_of(english())})
    jobs = [
        order.create_job(state="running"),
        order.create_job(state="waiting", in_command=True),
    ]
    assert back_up(backup, Progress())["left_out"] == [str(tmp_path)]

    home = request.getfixturevalue("empty_home")
    restore(backup, Progress())
    project = Project.objects.get()
    assert project.translation_model == str(home / model.relative_to(old_home))
    assert (home / model.relative_to(old_home) / "config.json").read_bytes() == b"{}"
    assert (project.back_translation_model, project.guidelines) == (str(tmp_path), words)
    assert [Job.objects.get(pk=job.pk).state for job in jobs] == ["waiting", "failed"]
    assert all(folder.is_relative_to(home) for folder in stored_folders())


def test_a_bad_file_is_refused_and_changes_nothing(backup, request):
    whole, chance = backup.read_bytes(), random.Random(0)
    with zipfile.ZipFile(backup) as archive:
        described = json.loads(archive.read(manifest.MANIFEST))
        revisions = archive.getinfo(f"{manifest.TABLES}annotation_revision")
    damaged = bytearray(whole)
    damaged[revisions.header_offset + 100] ^= 1
    zipfile.ZipFile(foreign := scratch() / "other.zip", "w").close()
    newer = json.dumps(described | {"migrations": ["later"], "vaglio_version": "9.0"})
    cases = [
        *((file_of(whole[:end]), "cut off") for end in chance.sample(range(len(whole)), 10)),
        (file_of(bytes(damaged)), "damaged"),
        (file_of(b"[]"), "not a vaglio backup"),
        (foreign, "not a vaglio backup"),
        (rewritten(backup, {manifest.MANIFEST: "[]"}), "not a vaglio backup"),
        (rewritten(backup, {manifest.MANIFEST: newer}), "from vaglio 9.0"),
        (rewritten(backup, {f"{manifest.TABLES}annotation_project": ""}), "do not fit"),
        *(
            (rewritten(backup, {name: "x"}), "outside its folders")
            for name in ("home/../../out", "home//out", "home/a/..\\..\\out", "home/secret_key")
        ),
    ]
    empty_home = request.getfixturevalue("empty_home")
    (empty_home / "secret_key").write_text("its own")
    for file, cause in cases:
        with pytest.raises(Refused, match=cause):
            restore(file, Progress())
        assert not User.objects.exists()
        assert (files_in(empty_home), (empty_home / "secret_key").read_text()) == ({}, "its own")


def test_files_in_the_home_are_not_overwritten_even_if_the_database_is_empty(backup, empty_home):
    (empty_home / "releases").mkdir()
    (empty_home / "runs/1").mkdir(parents=True)
    with pytest.raises(Refused, match="already holds releases, runs"):
        restore(backup, Progress())


def test_a_killed_restore_leaves_nothing_or_everything(backup, vaglio):
    def kill_at(step):
        command = [sys.executable, "-c", KILLED_RESTORE, step, backup]
        assert subprocess.run(command, env=vaglio.env).returncode == -9
        assert (vaglio.home / "restoring").exists()

    kill_at("follow_home")  # with every row written, and none committed
    assert "There is no project" in vaglio.command("stats", "gqa").stderr
    assert files_in(vaglio.home) == {}
    kill_at("settle_restore")  # with the rows committed, and no file in its place
    assert vaglio("export", "gqa", "--out", scratch())["release"] == Release.objects.get().pk
    assert {"imports", "releases", "scores"} <= {path.name for path in vaglio.home.iterdir()}
    assert not (vaglio.home / "restoring").exists()
