"""Servers that die, and a disk that fills, under real processes."""

import json
import os
import resource
import subprocess
import threading
import uuid
from contextlib import contextmanager, suppress
from http.client import HTTPException

import psutil
import pytest

from annotation.importing.job import order_import
from annotation.jobs import lifecycle
from annotation.models import Job
from annotation.publishing.releases import order_release
from tests.backend import compose
from tests.backend.servers import sharing_the_tests_database
from tests.builders import english, features, file_of, italian, scratch
from tests.installation import VAGLIO, eventually

ITEMS = 300


class Team:
    """Saves one item after another, and sends each again until it is acknowledged."""

    def __init__(self, vaglio):
        vaglio("import", "gqa", "--split", "testdev", "--target", file_of(italian(ITEMS)))
        vaglio("user", "add", "boss", "--role", "admin")
        self.vaglio, self.token = vaglio, vaglio("user", "token", "boss")["token"]
        self.acknowledged, self.stopping = [], threading.Event()

    def api(self, path, body=None):
        with suppress(OSError, HTTPException):
            return self.vaglio.api(self.token, f"projects/gqa/{path}", body)

    @contextmanager
    def saving(self):
        thread = threading.Thread(target=self._save, daemon=True)
        thread.start()
        try:
            self.saves_more()
            yield
            self.saves_more()
        finally:
            self.stopping.set()
        thread.join()
        self.vaglio("export", "gqa", "--out", out := scratch())
        gold = json.loads((out / "testdev_gold.json").read_bytes())
        assert sorted(each["sent"] for each in gold) == sorted(self.acknowledged)
        assert self.vaglio("stats", "gqa")["splits"]["testdev"]["revisions"] == len(gold)

    def _save(self):
        for number in range(1, ITEMS + 1):
            save_id = str(uuid.uuid4())
            save = {"save_id": save_id, "question_id": f"q{number}", "question": save_id}
            eventually(lambda save=save: self.api("revisions/", save | {"answer": "a"}))
            self.acknowledged.append(save_id)
            if self.stopping.wait(0.3):
                return

    def saves_more(self):
        count = len(self.acknowledged)
        eventually(lambda: len(self.acknowledged) > count + 1)

    def reaches(self, job, **wanted):
        eventually(lambda: wanted.items() <= (self.api(f"jobs/{job['id']}/") or {}).items())

    @contextmanager
    def importing(self):
        """Holds an import with its questions written. Its next attempt finds a real file."""
        inbox = self.vaglio.home / "inbox"
        file_of(english(6, 1000)).rename(inbox / "train.json")
        os.mkfifo(pipe := inbox / "features.tsv")
        names = {"source_from_inbox": "train.json", "features_from_inbox": "features.tsv"}
        job = self.vaglio.api(self.token, "projects/gqa/imports/", {"split": "train"} | names)
        with pipe.open("wb", buffering=0) as writer:
            features("p1").replace(pipe)
            yield
            with suppress(BrokenPipeError):
                writer.write(pipe.read_bytes())
        self.reaches(job, state="done", attempt=2)
        assert self.api("items/")["count"] == ITEMS + 6


@pytest.mark.once
def test_the_server_is_killed_with_its_workers_while_people_save_and_a_job_runs(vaglio):
    team, server = Team(vaglio), vaglio.serve()
    with team.saving(), team.importing():
        children = psutil.Process(server.pid).children()
        server.kill()
        server.wait()
        assert not psutil.wait_procs(children, 60)[1]
        vaglio.serve("--no-workers")
        assert team.api("items/")["count"] == ITEMS
        vaglio.start("worker", "data")


@pytest.mark.slow
def test_the_server_and_a_worker_outlive_postgresql_and_redis(tmp_path):
    with compose.deployed(tmp_path) as site:
        team = Team(site)
        site.up("web")
        workers = psutil.Process(site.up("translation-worker").pid)
        before = workers.children()
        with team.saving():
            with team.importing():
                site.postgres.crash()
                assert not site.is_healthy("web")
                site.postgres.start()
                team.saves_more()
                assert team.api("items/")["count"] == ITEMS
            assert site.is_healthy("web")

            site.redis.crash()
            job = team.api("releases/", {})
            team.saves_more()
            assert job["state"] == "waiting"
            site.redis.start()
            team.reaches(job, state="done", attempt=1)
        assert workers.children() == before


@pytest.fixture
def two_workers(empty_project):
    command, env = [VAGLIO, "worker", "data"], sharing_the_tests_database()
    processes = [subprocess.Popen(command, env=env) for _ in range(2)]
    yield
    for process in processes:
        process.terminate()
        process.wait()


def test_a_job_that_reaches_a_second_worker_while_it_runs_is_done_once(project, admin, two_workers):
    def is_done(job):
        return eventually(Job.objects.filter(pk=job.pk, state="done", attempt=1).exists)

    os.mkfifo(pipe := scratch() / "features.tsv")
    files = {"source": file_of(english(3, 7)), "features": pipe}
    job = lifecycle.enqueue(order_import(project, "train", files), admin)
    with pipe.open("wb") as writer:
        lifecycle.send(job)
        # The other worker has passed that message by the time that it has done this job.
        assert is_done(lifecycle.enqueue(order_release(project), admin))
        writer.write(features("p1").read_bytes())
    assert is_done(job)
    assert (project.items.count(), project.feature_sets.count()) == (9, 1)
    assert list(project.releases.get().manifest["splits"]) == ["testdev"]


def test_a_release_that_finds_no_room_says_so_and_leaves_nothing(vaglio):
    """A limit on file size fails a write midway as a full disk does, and needs no root."""
    vaglio("import", "gqa", "--split", "testdev", "--target", file_of(italian(5000)))
    done = subprocess.run(
        [VAGLIO, "export", "gqa", "--out", out := scratch()],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000)),
        env=vaglio.env,
        capture_output=True,
    )
    assert done.returncode == 1
    assert done.stderr.startswith(b"Error: The disk has no room")
    assert [*vaglio.home.glob("scratch/*"), *vaglio.home.glob("releases/*"), *out.iterdir()] == []
    assert vaglio("export", "gqa", "--out", out)["release"] == 1
    assert len(json.loads((out / "testdev.json").read_bytes())) == 5000
