import json
from itertools import count

import pytest
from click.testing import CliRunner
from django.apps import apps
from django.conf import settings
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation import catalogue
from annotation.administration.deleting import delete
from annotation.administration.losses import losses_of
from annotation.administration.projects import create_project, get_split
from annotation.corrections import lessons
from annotation.corrections.fixes import apply_fix
from annotation.corrections.improving import Improver
from annotation.errors import Refused
from annotation.jobs.lifecycle import retry
from annotation.jobs.running import run_delivered
from annotation.language.fixes import Fix
from annotation.measures.counts import project_stats
from annotation.models import Item, Job, Photo, Project, Revision, Silver
from annotation.storage import purging
from annotation.storage.batches import undo_job
from backend.cli import main
from tests.builders import english, exported, italian, load, release, save, text_of
from tests.furnished import add_model_rows, address, furnish, routes

GQA = "/api/projects/gqa"
NOT_OF_A_PROJECT = {"User", "CachedTranslation", "Worker"}


def all_rows():
    tables = apps.get_app_config("annotation").get_models(include_auto_created=True)
    return {
        table.__name__: list(table._base_manager.order_by("pk").values())
        for table in tables
        if table.__name__ not in NOT_OF_A_PROJECT
    }


def all_files():
    folders = (each for each in settings.HOME.iterdir() if not each.name.startswith("tmp"))
    return {path for folder in folders for path in folder.glob("*/**/*")}


@pytest.fixture
def ids(empty_project, admin):
    return furnish(empty_project, admin)


def test_nothing_goes_without_the_exact_name_or_while_a_job_runs(project, admin, client_of):
    before = all_rows()
    for route, wrong in [("deletion/", "GQA"), ("splits/testdev/deletion/", "gqa")]:
        refusal = client_of(admin).post(f"{GQA}/{route}", {"confirm": wrong})
        assert refusal.data["detail"].startswith("Nothing was deleted.")
    assert all_rows() == before
    job = project.jobs.create(kind="train", title="Train", state="running")
    with pytest.raises(Refused, match=f"Job {job.pk} is running"):
        delete(project, "gqa")


def test_a_split_is_gone_at_once_and_the_rest_stays(empty_project, ids, admin, client_of):
    project, client = empty_project, client_of(admin)
    train, kept = project_stats(project)["train"], release(project)
    lost = {"corrections": 1, "other_judgements": 0, "gold": 2, "items": 6, "samples": 2}
    deletion = f"{GQA}/splits/testdev/deletion/"
    assert client.get(deletion).data == {"lost": lost}
    assert client.post(deletion, {"confirm": "testdev"}).data == {"lost": lost}

    def everything_shown():
        pages = [(name, names) for method, name, names in routes() if method == "GET"]
        answers = {
            n: client.get(address(n, names, ids)) for n, names in pages if "project" in names
        }
        for answer in answers.values():
            answer.close()
        shown = ("api:stats", "api:items", "api:answers", "api:clusters", "api:samples")
        return [answers[name].data for name in shown]

    at_once = everything_shown()
    assert project_stats(project) == {"train": train}
    assert Item.including_pending.count() == 12
    run_delivered(project.jobs.get(kind="clear").pk)
    assert Item.including_pending.count() == 6
    assert everything_shown() == at_once
    assert all(photo.path.exists() for photo in Photo.objects.all()) and Photo.objects.count() == 4
    assert (kept.folder / "testdev.json").exists()
    assert list(release(project).manifest["splits"]) == ["train"]


def test_a_splits_name_and_ids_are_free_although_its_job_never_ran(empty_project, ids):
    project = empty_project
    delete(get_split(project, "testdev"), "testdev")
    assert load(project, source=english(), target=italian())["items"] == 6
    assert project_stats(project)["testdev"].revisions == 0
    assert len(exported(project, "testdev.json")) == 6


def test_an_answer_that_a_deleted_test_split_taught_stays_out_of_training(project, ann):
    load(project, "train", source=english(3, 7), target=italian(3, 7))
    save(project, ann, "q1", answer="scuro")
    apply_fix(project, None, Fix("answer", "black", "nero", "scuro"))
    delete(get_split(project, "testdev"), "testdev")
    assert Improver(project).improve(text_of(project, "q7"))[1] == "nero"


def test_a_project_leaves_no_row_or_file_however_often_its_job_is_killed(
    empty_project, ids, admin, client_of, monkeypatch
):
    before = all_rows(), all_files()
    doomed = create_project("doomed")
    admin.projects.add(doomed)
    furnish(doomed, admin, start=101)
    add_model_rows(doomed, admin)
    assert losses_of(doomed).items() >= {"corrections": 1, "items": 12, "runs": 2}.items()
    job = delete(doomed, "doomed")
    assert [each["name"] for each in client_of(admin).get("/api/projects/").data] == ["gqa"]
    assert client_of(admin).get(f"/projects/~{doomed.pk}/").status_code == 404
    create_project("doomed").delete()

    deletes = count(1)

    def die_now_and_then(execute, sql, *rest):
        if sql.startswith("DELETE") and not connection.in_atomic_block and next(deletes) % 9 == 0:
            raise KeyboardInterrupt
        return execute(sql, *rest)

    monkeypatch.setattr(purging, "ROWS_AT_ONCE", 5)
    kills = 0
    with connection.execute_wrapper(die_now_and_then):
        while Project.objects.filter(pk=doomed.pk).exists():
            try:
                run_delivered(job.pk)
                assert not Job.objects.filter(pk=job.pk).values_list("log").first()
            except KeyboardInterrupt:
                kills += 1
                retry(job)
    assert kills > 3
    assert (all_rows(), all_files()) == before


def test_the_next_deletion_finishes_one_that_no_worker_took(project):
    delete(project, "gqa")
    run_delivered(delete(create_project("gqa"), "gqa").pk)
    assert not any(all_rows().values())


def test_the_step_that_keeps_saves_waiting_touches_no_item(project, monkeypatch):
    monkeypatch.setattr(purging, "ROWS_AT_ONCE", 10)
    load(project, "large", source=english(300, 7), target=italian(300, 7))
    load(project, "large", gold=italian(300, 7))
    steps = []
    for name in ("testdev", "large"):
        with CaptureQueriesContext(connection) as queries:
            delete(get_split(project, name), name)
        steps.append(len(queries))
    assert steps[0] == steps[1]
    assert (Revision.objects.count(), Revision.including_pending.count()) == (0, 300)


def test_the_command_says_what_is_lost_and_asks_for_the_name(project, ann, monkeypatch):
    save(project, ann, "q1", answer="blu")
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def command(*arguments, typed=None):
        return CliRunner().invoke(main, ["delete", "gqa", *arguments], typed)

    warning = command("--split", "testdev", typed="testdev\n").stderr
    assert "Corrections by people: 1" in warning and "add --confirm testdev" in warning
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)
    assert "Nothing was deleted" in command("--split", "testdev", typed="gqa\n").stderr
    assert command("--split", "testdev", typed="testdev\n").exit_code == 0
    assert (Item.including_pending.count(), Project.objects.count()) == (0, 1)
    assert json.loads(command("--confirm", "gqa", "--json").stdout)["deleted"] == "gqa"
    assert not Project.objects.exists()


def test_a_revision_outlives_the_silver_that_its_author_was_shown(project, ann):
    save(project, ann, "q1", answer="nera")
    assert Revision.objects.get().shown_silver
    purging.purge(Silver.objects.all())
    assert list(Revision.objects.values_list("answer", "shown_silver")) == [("nera", None)]


def test_a_deleted_project_leaves_memory_when_another_is_loaded(project):
    load(other := create_project("other"), source=english(), target=italian())
    with lessons.lessons_of(project):
        delete(project, project.name)
    with lessons.lessons_of(other):
        assert catalogue._kept.keys() == lessons._kept.keys() == {other.pk}


def test_undone_gold_is_not_offered_during_the_next_translation(project):
    def offered():
        with lessons.lessons_of(project) as learnt:
            text = text_of(project, "q4")
            english_text = (text.source_question, text.source_answer)
            return learnt.offers(
                text.pk, text.split_id, *english_text, text.silver_question, "nero"
            )

    load(project, gold=[italian()[0] | {"label": {"scuro": 1.0}}])
    assert offered()
    undo_job(Job.objects.first())
    project.jobs.create(kind=Job.Kind.TRANSLATE, state=Job.State.RUNNING)
    assert not offered()


def test_a_save_that_names_no_machine_text_counts_as_a_correction(project, ann):
    save(project, ann, "q1")
    save(project, ann, "q2", answer="verde", shown_silver=None)
    lost = losses_of(project.splits.get())
    assert (lost["corrections"], lost["other_judgements"]) == (1, 1)
