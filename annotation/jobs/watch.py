"""A worker's rounds: sign in, revive dead jobs and send again what the broker may have lost."""

import logging
import os
import shutil
import socket
import time
from typing import NoReturn

from django.db import Error, connection
from django.utils import timezone

from annotation.jobs.lifecycle import send
from annotation.jobs.recovery import recover_dead_jobs
from annotation.jobs.sharing import invite_helpers
from annotation.models import Job, Worker

logger = logging.getLogger(__name__)
ROUND_SECONDS = 3


def keep_watch(queue: str) -> NoReturn:
    while True:
        try:
            make_round(queue)
        except Error as error:
            logger.warning("The %s worker cannot reach the database: %s", queue, error)
            connection.close()
        time.sleep(ROUND_SECONDS)


def make_round(queue: str) -> None:
    host, pid, now = socket.gethostname(), os.getpid(), timezone.now()
    Worker.objects.update_or_create(name=_name(queue), defaults={"queue": queue, "seen_at": now})
    recover_dead_jobs()
    # A busy worker takes no messages, so sending more would only pile them up.
    if not Job.objects.filter(state=Job.State.RUNNING, host=host, pid=pid).exists():
        kinds = [kind for kind, its_queue in Job.QUEUES.items() if its_queue == queue]
        if Job.Kind.HELP in kinds:
            invite_helpers()
        waiting = Job.objects.filter(state=Job.State.WAITING, in_command=False, kind__in=kinds)
        for job in waiting.order_by("pk"):
            send(job)


def is_on_watch(queue: str) -> bool:
    return Worker.alive().filter(name=_name(queue)).exists()


def sign_off(queue: str, pid: int | None) -> None:
    """After stopping a worker on purpose: its job waits again, with no crash held against it."""
    Worker.objects.filter(name=_name(queue)).delete()
    interrupted = Job.objects.filter(
        state=Job.State.RUNNING, host=socket.gethostname(), pid=pid, cancel_requested=False
    )
    for job in interrupted:
        shutil.rmtree(job.scratch, ignore_errors=True)
    interrupted.update(state=Job.State.WAITING)


def _name(queue: str) -> str:
    return f"{queue}@{socket.gethostname()}"
