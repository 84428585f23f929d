"""A job in chunks, which idle workers on any machine help with.

A helper is a job too, so it is claimed, cancelled and given up for dead like any other.
"""

import socket
import time
from collections import Counter
from collections.abc import Iterable, Iterator

from django.db.models import Exists, OuterRef, QuerySet, Sum

from annotation.chunking import chunks
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.jobs.recovery import recover_dead_jobs
from annotation.models import Job
from annotation.models.jobs import Chunk

POLL_SECONDS = 0.2


def divide(job: Job, item_pks: Iterable[int], size: int) -> list[Chunk]:
    return [
        Chunk(job=job, first_item=pks[0], last_item=pks[-1], size=len(pks))
        for pks in chunks(item_pks, size)
    ]


def lead(context: JobContext, stage: str) -> Iterator[Chunk]:
    """Chunks to work on, until all are done. Those of a helper that died come up again."""
    left = _items_left(context.job)
    context.stage(stage, left)
    while left:
        if chunk := _take(context, context.job):
            yield chunk
        else:
            time.sleep(POLL_SECONDS)
            recover_dead_jobs()
        left = _items_left(context.job)
        _count_as_done(context, context.job.total - left)


def assist(context: JobContext, job: Job) -> Iterator[Chunk]:
    """Chunks of a running job that nobody else holds."""
    done = 0
    while chunk := _take(context, job):
        yield chunk
        done += chunk.size
        _count_as_done(context, done)


def finish(chunk: Chunk, counts: Counter[str]) -> None:
    """Call in `committing`, with the chunk's results: it refuses a holder that was replaced."""
    chunk.counts = counts
    chunk.save(update_fields=["counts"])


def total_counts(job: Job) -> Counter[str]:
    """Over every attempt and every helper."""
    return sum(map(Counter, job.chunks.values_list("counts", flat=True)), Counter())


def invite_helpers() -> None:
    """For an idle worker: see that a helper waits wherever there are chunks to take."""
    waiting = Job.objects.filter(kind=Job.Kind.HELP, state=Job.State.WAITING)
    wanting = Job.objects.filter(pk__in=_free().values("job"))
    waiting.filter(attempt=0).exclude(parent__in=wanting).delete()
    waiting.exclude(parent__in=wanting).update(state=Job.State.CANCELLED)
    for job in wanting.filter(~failed_here("pk")).exclude(pk__in=waiting.values("parent")):
        Order(job.project, Job.Kind.HELP, f"Help with job {job.pk}").create_job(parent=job)


def failed_here(job_field: str) -> Exists:
    """A machine that could not help, say for want of the model, leaves the job to the others."""
    failed = Job.objects.filter(state=Job.State.FAILED, host=socket.gethostname())
    return Exists(failed.filter(parent=OuterRef(job_field)))


def _free() -> QuerySet[Chunk]:
    running = Job.objects.filter(state=Job.State.RUNNING)
    held = Exists(running.filter(pk=OuterRef("holder"), attempt=OuterRef("attempt")))
    wanted = running.filter(cancel_requested=False)
    return Chunk.objects.filter(~held, job__in=wanted, counts__isnull=True)


def _take(context: JobContext, job: Job) -> Chunk | None:
    with context.committing():
        if chunk := _free().filter(job=job).order_by("pk").first():
            chunk.holder, chunk.attempt = context.job, context.job.attempt
            chunk.save(update_fields=["holder", "attempt"])
    return chunk


def _count_as_done(context: JobContext, items: int) -> None:
    """The work on a chunk may have counted some of them already."""
    context.advance(items - context.job.done)


def _items_left(job: Job) -> int:
    return job.chunks.filter(counts__isnull=True).aggregate(left=Sum("size", default=0))["left"]
