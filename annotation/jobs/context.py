"""What a running job reports through, and the heartbeat that stores its reports."""

import logging
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import Error, connection
from django.utils import timezone

from annotation.durable import sync_place, sync_tree
from annotation.models import Batch, Job
from annotation.progress import Progress
from annotation.storage.database import locked

logger = logging.getLogger(__name__)
BEAT_SECONDS = 0.5


class Stopped(BaseException):
    """The job was cancelled, or handed to another worker. Not an error for libraries to catch."""


class JobContext(Progress):
    """Reports stay in memory, so they cost nothing and never break into a job's own snapshot."""

    def __init__(self, job: Job, listener: Progress) -> None:
        self.job = job
        self.project = job.project
        self.scratch = job.scratch
        # Matches nothing once this attempt has been given up for dead.
        self.row = Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)
        self._listener = listener
        self._stop = False

    def stage(self, name: str, total: int = 0) -> None:
        self.job.stage, self.job.done, self.job.total = name, 0, total
        self.job.stage_started_at = timezone.now()
        self._listener.stage(name, total)
        self.advance(0)

    def advance(self, steps: int = 1) -> None:
        if self._stop:
            raise Stopped
        self.job.done += steps
        self._listener.advance(steps)

    def log(self, message: str) -> None:
        self.job.log += f"{timezone.now():%H:%M:%S}  {message}\n"
        self._listener.log(message)

    def reports(self) -> dict[str, Any]:
        fields = ("stage", "stage_started_at", "done", "total", "log")
        return {"heartbeat_at": timezone.now()} | {f: getattr(self.job, f) for f in fields}

    @contextmanager
    def committing(self) -> Iterator[None]:
        """A transaction for results, refused once the job is cancelled or no longer ours."""
        self._sync_files()  # before the lock, since it can take minutes
        with locked(self.project):
            if not self.row.filter(cancel_requested=False).update(heartbeat_at=timezone.now()):
                raise Stopped
            yield

    def _sync_files(self) -> None:
        """Results wait in a folder in scratch, or in the folder of a batch not yet published."""
        for folder in self.scratch.glob("*/"):
            sync_tree(folder)
        for batch in Batch.objects.filter(job=self.job, attempt=self.job.attempt, published=False):
            if batch.folder.exists():
                sync_tree(batch.folder)
                sync_place(batch.folder)

    @contextmanager
    def alive(self) -> Iterator[None]:
        finished = threading.Event()
        heart = threading.Thread(target=self._beat, args=[finished], daemon=True)
        heart.start()
        try:
            self.scratch.mkdir(parents=True, exist_ok=True)
            yield
        finally:
            shutil.rmtree(self.scratch, ignore_errors=True)
            finished.set()
            heart.join()

    def _beat(self, finished: threading.Event) -> None:
        while not finished.wait(BEAT_SECONDS):
            try:
                still_ours = self.row.update(**self.reports())
                self._stop = not still_ours or self.row.filter(cancel_requested=True).exists()
            except Error as error:
                logger.warning("Job %s missed a heartbeat: %s", self.job.pk, error)
                connection.close()
        connection.close()
