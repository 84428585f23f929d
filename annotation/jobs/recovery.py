"""Tidying up after processes that died."""

import shutil
import socket
from datetime import timedelta

import psutil
from django.db.models import Q
from django.utils import timezone

from annotation.models import Job

SILENCE = timedelta(seconds=90)  # longer than a heartbeat can wait for the database's lock
MAX_CRASHES = 3


def recover_dead_jobs() -> None:
    """Queue them again; or end them, if a command ran them or they keep dying."""
    held = Q(state=Job.State.RUNNING) | Q(state=Job.State.WAITING, in_command=True)
    for job in filter(_is_dead, Job.objects.filter(held)):
        outcome: dict[str, object] = {"state": Job.State.FAILED, "finished_at": timezone.now()}
        if job.cancel_requested:
            outcome["state"] = Job.State.CANCELLED
        elif job.in_command:
            outcome["error"] = "The command that ran this job was stopped."
        elif job.crashes + 1 >= MAX_CRASHES:
            outcome["error"] = (
                f"The worker stopped {MAX_CRASHES} times in this job. Is it out of memory?"
            )
        else:
            outcome = {"state": Job.State.WAITING, "crashes": job.crashes + 1}
        unchanged = Job.objects.filter(
            pk=job.pk, state=job.state, attempt=job.attempt, heartbeat_at=job.heartbeat_at
        )
        if unchanged.update(**outcome):
            shutil.rmtree(job.scratch, ignore_errors=True)


def _is_dead(job: Job) -> bool:
    if job.host == socket.gethostname() and job.pid and not psutil.pid_exists(job.pid):
        return True
    return timezone.now() - job.heartbeat_at > SILENCE
