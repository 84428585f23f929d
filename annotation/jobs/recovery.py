"""Tidying up after processes that died."""

import shutil
import socket
from datetime import timedelta
from typing import Any

import psutil
from django.db.models import Q
from django.utils import timezone

from annotation.models import Job

SILENCE = timedelta(seconds=90)  # longer than a heartbeat can wait for the database's lock
MAX_CRASHES = 3
HELD = Q(state=Job.State.RUNNING) | Q(state=Job.State.WAITING, in_command=True)


def recover_dead_jobs() -> None:
    for job in filter(_is_dead, Job.objects.filter(HELD)):
        last_words = f"The worker stopped {MAX_CRASHES} times in this job. Is it out of memory?"
        unchanged = Job.objects.filter(
            pk=job.pk, state=job.state, attempt=job.attempt, heartbeat_at=job.heartbeat_at
        )
        if unchanged.update(**after_crash(job, last_words)):
            shutil.rmtree(job.scratch, ignore_errors=True)


def recover_restored_jobs() -> None:
    """Their processes belong to the installation that was backed up."""
    for job in Job.objects.filter(HELD):
        stopped = "It was running when the backup was made."
        Job.objects.filter(pk=job.pk).update(**after_crash(job, stopped, stopped))


def after_crash(
    job: Job, last_words: str, in_command: str = "The command that ran this job was stopped."
) -> dict[str, Any]:
    """It waits again; or it ends, if a command ran it or it keeps crashing."""
    ended = {"state": Job.State.FAILED, "finished_at": timezone.now()}
    if job.cancel_requested:
        return ended | {"state": Job.State.CANCELLED}
    if job.in_command:
        return ended | {"error": in_command}
    if job.crashes + 1 >= MAX_CRASHES:
        return ended | {"error": last_words}
    return {"state": Job.State.WAITING, "crashes": job.crashes + 1, "finished_at": None}


def _is_dead(job: Job) -> bool:
    if job.host == socket.gethostname() and job.pid and not _still_runs(job.pid, job):
        return True
    return timezone.now() - job.heartbeat_at > SILENCE


def _still_runs(pid: int, job: Job) -> bool:
    """A container that restarts gives out the same process ids again."""
    try:
        process = psutil.Process(pid)
        newer = process.create_time() > job.heartbeat_at.timestamp() + 1
        return not newer and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)
