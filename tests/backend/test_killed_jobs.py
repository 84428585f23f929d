"""Kill -9 in every kind of job, and what must be on disk before a commit."""

import os
import subprocess
import sys
from itertools import cycle

import pytest
from django.db import connection
from transformers import ResNetConfig, ResNetModel

from annotation import durable
from annotation.administration.deleting import delete
from annotation.administration.projects import change_settings
from annotation.evaluation.asking import order_asking
from annotation.evaluation.experiments import order_evaluation, order_table, order_training
from annotation.evaluation.grids import order_grid
from annotation.formats.feature_store import FeatureStore
from annotation.formats.release import describe_files
from annotation.importing.job import order_import
from annotation.jobs.recovery import recover_dead_jobs
from annotation.measures.counts import project_stats
from annotation.models import Item, Job, Photo, Run, Score, Silver
from annotation.publishing.comparing import Comparison
from annotation.publishing.releases import order_release
from annotation.risk.scoring import order_scoring
from annotation.translating.translations import order_translation
from annotation.translating.tunings import order_tuning
from backend.backups.paths import stored_folders
from tests.backend.servers import sharing_the_tests_database
from tests.builders import (
    changed,
    english,
    features,
    file_of,
    italian,
    load,
    photos,
    release,
    run,
    scratch,
)
from tests.model_worker.conftest import BRIEF
from tests.needs import ROOT
from tests.translation_worker.tiny_marian import grammar, shared_folder

PHOTOS = [f"p{n}" for n in range(1, 21)]


class Killer:
    def __init__(self, project, process):
        self.project, self.process = project, process

    def dies(self, role, job):
        print(role, job.pk, file=self.process.stdin, flush=True)
        status = int(self.process.stdout.readline())
        assert status in (0, -9)
        recover_dead_jobs()
        self.check_that_nothing_half_done_shows()
        return status

    def __call__(self, order):
        """Kills a command once, and then workers until there is no new place to die."""
        job = order.create_job()
        if self.dies("command", job):
            ran = self.project.jobs.filter(in_command=True, kind=job.kind).latest("pk")
            assert (ran.state, ran.error) == (
                "failed",
                "The command that ran this job was stopped.",
            )
        return self.finish(job)

    def finish(self, job):
        row = Job.objects.filter(pk=job.pk)
        while self.dies("worker", job):
            assert row.get().state == "waiting"
            row.update(crashes=0)
        job = row.get()
        assert job.state == "done", job.log + job.error
        assert job.attempt > 1
        if following := job.result.get("next_job"):
            self.finish(Job.objects.get(pk=following))
        return job.result

    def check_that_nothing_half_done_shows(self):
        items = self.project.items.filter(split__name="train").count()
        held = [Photo.objects.count(), self.project.feature_sets.filter(grid_model="").count()]
        assert (items, *held) in [(0, 2, 0), (54, 20, 1)]
        assert all(photo.path.is_file() for photo in Photo.objects.all())
        FeatureStore([each.folder for each in self.project.feature_sets.all()])
        for each in self.project.releases.all():
            assert each.manifest["files"].items() < describe_files(each.folder).items()
        for row in [*Run.objects.all(), *Score.objects.all(), *self.project.tunings.all()]:
            assert any(row.folder.iterdir())


@pytest.fixture
def killing(project, tmp_path):
    (deaths := tmp_path / "deaths").touch()
    command = [sys.executable, "-m", "tests.backend.dying", deaths]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    env = sharing_the_tests_database() | {"OMP_NUM_THREADS": "1"}
    with subprocess.Popen(command, env=env, cwd=ROOT, **pipes) as process:
        yield Killer(project, process)


def training_files():
    """Sentences that the tiny translator knows."""
    source, gold = (
        [changed(record, texts[side]) for record, texts in zip(records, cycle(grammar()))]
        for side, records in enumerate([english(54, 7), italian(54, 7)])
    )
    return {
        "source": file_of(source),
        "gold": file_of(gold),
        "images": photos(*PHOTOS),
        "features": features(*PHOTOS),
    }


@pytest.mark.slow
@pytest.mark.once
def test_every_kind_of_job_is_killed_around_each_commit_and_is_done_once(project, killing):
    model = str(shared_folder())
    change_settings(project, translation_model=model, back_translation_model=model)
    config = ResNetConfig(embedding_size=4, hidden_sizes=[4] * 4, depths=[1] * 4)
    ResNetModel(config).save_pretrained(resnet := scratch())

    killing(order_import(project, "train", training_files()))
    load(project, "valid", source=english(2, 61))
    assert killing(order_translation(project, "valid"))["open_answers"] == 2
    assert Silver.objects.filter(item__split__name="valid").count() == 2
    killing(order_scoring(project))
    first = killing(order_release(project))["release"]
    assert [each.pk for each in project.releases.all()] == [first]
    killing(order_tuning(project))
    killing(order_training(project, ["train"], settings=BRIEF | {"english": True}))
    killing(order_evaluation(project, "testdev", baseline="majority"))
    killing(order_table(project, "testdev"))
    assert killing(order_asking(project, "What color is cup 1?", image_id="p1"))["answers"]
    killing(order_grid(project, str(resnet), every_photo=True))

    killing(Comparison(project.releases.get(), release(project)).order())
    killing.finish(delete(project.splits.get(name="valid"), "valid"))

    assert not Item.including_pending.filter(question_id="q61").exists()
    assert project_stats(project)["train"].revisions == 54
    assert [Run.objects.count(), project.tunings.count(), project.feature_sets.count()] == [1, 1, 2]
    kinds = sorted(Score.objects.values_list("kind", flat=True))
    assert kinds == ["first_step", "majority", "random", "run", "translate_test"]
    killed = set(Job.objects.filter(attempt__gt=1, state="done").values_list("kind", flat=True))
    assert set(Job.Kind) - killed == {Job.Kind.HELP}  # which test_workers.py kills


def test_files_are_on_disk_before_the_row_that_names_them_is_committed(empty_project, monkeypatch):
    flushed, checked, real_commit = set(), set(), connection.commit

    def commit():
        for folder in set(filter(os.path.exists, stored_folders())) - checked:
            wanted = [folder.parent, folder, *folder.rglob("*")]
            assert [path for path in wanted if path.stat().st_ino not in flushed] == []
            checked.add(folder)
        real_commit()

    monkeypatch.setattr(os, "fsync", lambda file: flushed.add(os.fstat(file).st_ino))
    monkeypatch.setattr(connection, "commit", commit)
    run(order_import(empty_project, "train", training_files()))
    run(order_training(empty_project, ["train"], settings=BRIEF))
    run(order_evaluation(empty_project, "train", baseline="majority"))
    assert {"imports", "releases", "runs", "scores"} <= {each.parent.name for each in checked}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux flushes one file system")
def test_many_files_are_flushed_together(monkeypatch):
    singly, together, real = [], [], durable._flush_file_system
    monkeypatch.setattr(durable, "MANY_FILES", 2)
    monkeypatch.setattr(os, "fsync", singly.append)
    monkeypatch.setattr(durable, "_flush_file_system", lambda file: together.append(real(file)))
    durable.sync_tree(photos(*PHOTOS))
    assert (len(singly), len(together)) == (2, 1)
