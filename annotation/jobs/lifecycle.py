"""Creating, sending, cancelling and retrying jobs."""

import logging
from dataclasses import dataclass, field
from typing import Any

from celery import current_app
from django.utils import timezone

from annotation.errors import Refused
from annotation.models import Job, Project, User

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """A checked request for a job. The API queues it for a worker; a command runs it itself."""

    project: Project
    kind: str
    title: str
    arguments: dict[str, Any] = field(default_factory=dict)

    def create_job(self, **fields: Any) -> Job:
        return Job.objects.create(
            project=self.project,
            kind=self.kind,
            title=self.title,
            arguments=self.arguments,
            **fields,
        )


def task_name(kind: str) -> str:
    return f"vaglio.{kind}"


def enqueue(order: Order, user: User) -> Job:
    job = order.create_job(created_by=user)
    send(job)
    return job


def send(job: Job) -> None:
    try:
        current_app.send_task(task_name(job.kind), args=[job.pk], queue=job.queue)
    except Exception as error:
        # Each broker fails in its own way, and idle workers send waiting jobs again anyway.
        logger.warning("Job %s waits for the broker: %s", job.pk, error)


def cancel(job: Job) -> Job:
    rows = Job.objects.filter(pk=job.pk)
    stopped = rows.filter(state=Job.State.WAITING).update(
        state=Job.State.CANCELLED, finished_at=timezone.now()
    )
    if not stopped and not rows.filter(state=Job.State.RUNNING).update(cancel_requested=True):
        raise Refused("This job is already over.")
    job.helpers.filter(state=Job.State.RUNNING).update(cancel_requested=True)
    return rows.get()


def retry(job: Job) -> Job:
    rows = Job.objects.filter(pk=job.pk)
    restarted = rows.filter(state__in=[Job.State.FAILED, Job.State.CANCELLED]).update(
        state=Job.State.WAITING,
        in_command=False,
        cancel_requested=False,
        crashes=0,
        finished_at=None,
        error="",
    )
    if not restarted:
        raise Refused("Only a failed or cancelled job can be retried.")
    send(job)
    return rows.get()
