import socket
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from annotation.errors import Refused
from annotation.importing.job import order_import
from annotation.importing.photos import PhotoImport
from annotation.jobs import lifecycle, watch
from annotation.jobs.recovery import recover_dead_jobs
from annotation.jobs.running import run_delivered
from annotation.models import Job
from tests.builders import (
    english,
    file_of,
)
from tests.installation import eventually

LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture
def job(empty_project, admin):
    return lifecycle.enqueue(
        order_import(empty_project, "train", {"source": file_of(english())}), admin
    )


def deliver(job):
    run_delivered(job.pk)
    job.refresh_from_db()
    return job.state


def test_a_job_delivered_twice_runs_once(job):
    assert (deliver(job), deliver(job), job.attempt) == ("done", "done", 1)
    assert "New items: 6" in job.log


def test_a_cancelled_job_does_not_run_until_it_is_retried(job):
    lifecycle.cancel(job)
    assert deliver(job) == "cancelled"
    lifecycle.retry(job)
    assert deliver(job) == "done"
    for action in (lifecycle.cancel, lifecycle.retry):
        with pytest.raises(Refused):
            action(job)


def test_a_running_job_reports_and_stops_when_cancelled(job, monkeypatch):
    def long_step(photo_import, paths):
        photo_import.progress.stage("Counting", 10)
        photo_import.progress.advance(5)
        eventually(lambda: Job.objects.get().done == 5)
        assert Job.objects.get().seconds_left > 0
        lifecycle.cancel(job)
        eventually(lambda: photo_import.progress.advance(0), seconds=10)

    monkeypatch.setattr(PhotoImport, "write", long_step)
    assert deliver(job) == "cancelled"
    assert not job.project.items.exists()


def test_an_attempt_given_up_for_dead_cannot_publish(job, monkeypatch):
    monkeypatch.setattr(PhotoImport, "write", lambda *_: Job.objects.update(state="waiting"))
    assert deliver(job) == "waiting"
    assert not job.project.items.exists()


def test_a_second_import_waits_for_the_first(job):
    Job.objects.create(project=job.project, kind="import", state="running")
    assert deliver(job) == "waiting"


def test_an_unexpected_error_fails_the_job_and_goes_into_its_log(job, monkeypatch):
    monkeypatch.setattr(PhotoImport, "write", lambda *_: 1 / 0)
    assert deliver(job) == "failed"
    assert "ZeroDivisionError" in job.error
    assert "Traceback" in job.log


def test_a_silent_job_is_queued_again_but_not_for_ever(job):
    states = []
    for heartbeat in (timezone.now(), LONG_AGO, LONG_AGO, LONG_AGO):
        Job.objects.update(state="running", heartbeat_at=heartbeat)
        recover_dead_jobs()
        states.append(Job.objects.get().state)
    assert states == ["running", "waiting", "waiting", "failed"]


def test_a_job_says_when_no_worker_serves_it_and_a_worker_sends_it_again(job, monkeypatch):
    sent = []
    monkeypatch.setattr(watch, "send", sent.append)
    watch.make_round("train")
    assert (job.lacks_worker, sent) == (True, [])
    watch.make_round("data")
    assert (job.lacks_worker, sent) == (False, [job])


def test_a_job_is_dead_if_its_process_id_now_belongs_to_a_newer_process(job):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        states = []
        for heartbeat in (timezone.now(), timezone.now() - timedelta(seconds=30)):
            held = {"host": socket.gethostname(), "pid": process.pid, "heartbeat_at": heartbeat}
            Job.objects.update(state="running", **held)
            recover_dead_jobs()
            states.append(Job.objects.get().state)
        process.kill()
    assert states == ["running", "waiting"]


def test_an_import_that_died_after_publishing_no_longer_needs_its_file(job):
    deliver(job)
    Path(job.arguments["files"]["source"]).unlink()  # as an upload is
    Job.objects.update(state="waiting")
    assert (deliver(job), job.project.items.count()) == ("done", 6)
