import os
import signal
import subprocess
import sys

import pytest
from django.conf import settings

from annotation.jobs.lifecycle import enqueue
from annotation.models import Job, Silver
from annotation.translating.translations import order_translation
from tests.backend.servers import sharing_the_tests_database
from tests.builders import exported, load
from tests.installation import eventually, redis_url
from tests.needs import ROOT
from tests.translation_worker.test_tasks import SOURCE, TARGET
from tests.translation_worker.tiny_marian import shared_folder
from translation_worker.engine import load_engine


@pytest.fixture
def two_workers(empty_project, tmp_path):
    """Real processes on the tests' database, each restarted if it dies."""
    load_engine(str(shared_folder()), "", settings.HOME / "translators")  # converted once, here
    env = sharing_the_tests_database() | {"REDIS_URL": redis_url()}
    command = [sys.executable, "-m", "tests.translation_worker.watched_worker", tmp_path]
    processes = [subprocess.Popen(command, env=env, cwd=ROOT) for _ in range(2)]
    yield
    for process in processes:
        process.terminate()
        process.wait()


def test_two_workers_share_a_split_are_killed_and_translate_nothing_twice(
    empty_project, admin, two_workers, tmp_path
):
    load(empty_project, source=SOURCE)
    job = enqueue(order_translation(empty_project, model=str(shared_folder())), admin)

    # Each has stored one chunk, and holds another that it has translated but not stored.
    eventually(lambda: len(list(tmp_path.glob("*.waiting"))) == 2)
    assert Silver.objects.count() == 4
    for waiting in list(tmp_path.glob("*.waiting")):
        os.kill(int(waiting.stem), signal.SIGKILL)
    (tmp_path / "gate").touch()

    job = eventually(Job.objects.filter(pk=job.pk).exclude(finished_at=None).first)
    assert (job.state, job.attempt) == ("done", 2)
    assert job.result["translated"] == Silver.objects.count() == len(SOURCE)
    asked = (tmp_path / "asked").read_text().splitlines()
    assert len(SOURCE) <= len(asked) == len(set(asked))
    assert exported(empty_project, "testdev.json") == TARGET
