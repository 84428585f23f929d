"""Claiming a job and running it, in a worker or in a command."""

import os
import socket
import time
from collections.abc import Callable
from typing import Any

from celery import shared_task
from django.db import IntegrityError, close_old_connections, transaction
from django.db.models import F
from django.utils import timezone

from annotation.errors import Refused
from annotation.jobs.context import JobContext, Stopped
from annotation.jobs.lifecycle import Order, task_name
from annotation.jobs.outcomes import after_error, log_state, record
from annotation.jobs.recovery import recover_dead_jobs
from annotation.jobs.sharing import failed_here
from annotation.models import Job
from annotation.progress import Progress

Handler = Callable[..., dict[str, Any]]
_handlers: dict[str, Handler] = {}


def handles(kind: str) -> Callable[[Handler], Handler]:
    """Make a function the Celery task for a kind of job. It gets the context and the arguments."""

    def register(handler: Handler) -> Handler:
        _handlers[kind] = handler
        shared_task(name=task_name(kind))(run_delivered)
        return handler

    return register


def run_delivered(job_id: int) -> None:
    """A message may come twice, or late: only the delivery that claims the row runs."""
    close_old_connections()
    if job := _claim(job_id):
        _run(job, Progress())


def run_here(order: Order, listener: Progress) -> dict[str, Any]:
    """Run a job in this process, where it needs no server, and return its result."""
    created = order.create_job(in_command=True, host=socket.gethostname(), pid=os.getpid())
    waiting = Job.objects.filter(pk=created.pk, state=Job.State.WAITING)
    recover_dead_jobs()
    if not (job := _claim(created.pk)):
        listener.log(f"Waiting for the project's other {order.kind} job to finish.")
    while not job and waiting.update(heartbeat_at=timezone.now()):
        time.sleep(1)
        recover_dead_jobs()
        job = _claim(created.pk)
    if job:
        _run(job, listener)
    created.refresh_from_db()
    if created.state != Job.State.DONE:
        raise Refused(created.error or "The job was cancelled.")
    return {"job": created.pk, **(created.result or {})}


def _claim(job_id: int) -> Job | None:
    now = timezone.now()
    try:
        with transaction.atomic():
            waiting = Job.objects.filter(~failed_here("parent"), state=Job.State.WAITING)
            claimed = waiting.filter(pk=job_id).update(
                state=Job.State.RUNNING,
                attempt=F("attempt") + 1,
                host=socket.gethostname(),
                pid=os.getpid(),
                started_at=now,
                heartbeat_at=now,
                stage="Starting",
                done=0,
                total=0,
            )
            return Job.objects.select_related("project").get(pk=job_id) if claimed else None
    except IntegrityError:  # the project runs another job of this kind
        return None


def _run(job: Job, listener: Progress) -> None:
    context = JobContext(job, listener)
    outcome: dict[str, Any] = {"state": Job.State.CANCELLED}
    log_state(job, Job.State.RUNNING)
    try:
        with context.alive():
            result = _handlers[job.kind](context, **job.arguments)
        outcome = {"state": Job.State.DONE, "result": result}
    except Stopped:
        pass
    except Exception as error:
        outcome = after_error(job, error)
    finally:
        record(context, outcome)
