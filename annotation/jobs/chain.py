"""Work that needs more than one queue: each job hands on to the next."""

import shutil
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings

from annotation.durable import replacing, sync_place
from annotation.errors import Refused
from annotation.importing.inputs import KEEP_FOR_RETRY
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order, send
from annotation.jobs.running import run_here
from annotation.models import Job


def hand_on(context: JobContext, order: Order, cargo: object = None) -> dict[str, Any]:
    """Queue the next job, once. A command has no workers, so it runs the job here instead."""
    order = replace(order, arguments=order.arguments | {"after": context.job.pk})
    if cargo is not None:
        # A second attempt may write it again while the next job reads it.
        with replacing(kept_folder(context.job) / "cargo.json") as file:
            file.write_bytes(orjson.dumps(cargo))
        sync_place(file.parent)
    if context.job.in_command:
        return {"next_job": run_here(order, context)["job"]}
    with context.committing():
        queued = context.project.jobs.filter(kind=order.kind, arguments__after=context.job.pk)
        job = queued.first() or order.create_job(created_by=context.job.created_by)
    send(job)
    return {"next_job": job.pk}


def cargo_from(job_id: int) -> Any:
    try:
        return orjson.loads((kept_path(job_id) / "cargo.json").read_bytes())
    except FileNotFoundError:
        raise Refused(f"What job {job_id} handed on is no longer kept. Start again.") from None


def kept_path(job_id: int) -> Path:
    """Unlike scratch, this outlasts an attempt."""
    return settings.HOME / "kept" / str(job_id)


def kept_folder(job: Job) -> Path:
    """Also clears away what jobs that ended a week ago have left."""
    folder = kept_path(job.pk)
    folder.mkdir(parents=True, exist_ok=True)
    going = Job.objects.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])
    for other in set(folder.parent.iterdir()) - {kept_path(each.pk) for each in going}:
        if time.time() - other.stat().st_mtime > KEEP_FOR_RETRY.total_seconds():
            shutil.rmtree(other, ignore_errors=True)
    return folder
