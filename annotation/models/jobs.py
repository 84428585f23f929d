from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotation.jobs.queues import Queue
from annotation.models.accounts import User
from annotation.models.projects import Project


class Job(models.Model):
    class Kind(models.TextChoices):
        IMPORT = "import"
        TRANSLATE = "translate"
        HELP = "help"
        TUNE = "tune"
        CHECK = "check"
        RELEASE = "release"
        COMPARE = "compare"
        CLEAR = "clear"
        TRAIN = "train"
        EVALUATE = "evaluate"
        GRID = "grid"
        TABLE = "table"
        ASK = "ask"
        ANSWER = "answer"
        TO_ENGLISH = "to_english"
        TO_TARGET = "to_target"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        UNDONE = "undone"

    QUEUES: dict[str, Queue] = {
        Kind.IMPORT: Queue.DATA,
        Kind.CHECK: Queue.DATA,
        Kind.RELEASE: Queue.DATA,
        Kind.COMPARE: Queue.DATA,
        Kind.CLEAR: Queue.DATA,
        Kind.TRANSLATE: Queue.TRANSLATE,
        Kind.HELP: Queue.TRANSLATE,
        Kind.TUNE: Queue.TRANSLATE,
        Kind.TO_ENGLISH: Queue.TRANSLATE,
        Kind.TO_TARGET: Queue.TRANSLATE,
        Kind.TRAIN: Queue.TRAIN,
        Kind.GRID: Queue.TRAIN,
        Kind.EVALUATE: Queue.PREDICT,
        Kind.TABLE: Queue.PREDICT,
        Kind.ASK: Queue.PREDICT,
        Kind.ANSWER: Queue.PREDICT,
    }

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=10, choices=Kind)
    title = models.TextField()
    arguments = models.JSONField(default=dict)
    created_by = models.ForeignKey(User, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    in_command = models.BooleanField(default=False, help_text="A command runs it, not a worker")
    parent = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="helpers", help_text="The job that it helps"
    )

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
    host = models.TextField(blank=True)
    pid = models.PositiveIntegerField(null=True)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    stage = models.TextField(blank=True)
    stage_started_at = models.DateTimeField(null=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    log = models.TextField(blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            # Two imports would not see each other's pending rows; two translations repeat work.
            models.UniqueConstraint(
                fields=["project", "kind"],
                condition=models.Q(state="running", kind__in=["import", "translate"]),
                name="one_bulk_writer_at_a_time",
            )
        ]

    @property
    def queue(self) -> str:
        return self.QUEUES[self.kind].value

    @property
    def scratch(self) -> Path:
        """This attempt's working folder."""
        return settings.HOME / "scratch" / f"{self.pk}-{self.attempt}"

    @property
    def is_over(self) -> bool:
        return self.state not in (self.State.WAITING, self.State.RUNNING)

    @property
    def seconds_left(self) -> float | None:
        """For the current stage, at its pace so far."""
        if self.is_over or not (self.stage_started_at and 0 < self.done <= self.total):
            return None
        spent = (self.heartbeat_at - self.stage_started_at).total_seconds()
        return spent * (self.total - self.done) / self.done

    @property
    def seconds_taken(self) -> float | None:
        if self.started_at and self.finished_at:
            return (self.finished_at - self.started_at).total_seconds()
        return None

    @property
    def lacks_worker(self) -> bool:
        waits = self.state == self.State.WAITING and not self.in_command
        return waits and self.queue in Worker.unserved_queues()


class Chunk(models.Model):
    """A range of a job's items. One worker at a time holds it, and its result is stored once."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    first_item = models.BigIntegerField()
    last_item = models.BigIntegerField()
    size = models.PositiveIntegerField()
    holder = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    attempt = models.PositiveIntegerField(default=0, help_text="The holder's")
    counts = models.JSONField(null=True, help_text="Its result, once it is done")


class Worker(models.Model):
    """A process that serves a queue. The embedded broker has no ping, so workers sign in here."""

    SILENCE = timedelta(seconds=15)

    name = models.TextField(primary_key=True)
    queue = models.CharField(max_length=10)
    seen_at = models.DateTimeField()

    @classmethod
    def alive(cls) -> models.QuerySet["Worker"]:
        return cls.objects.filter(seen_at__gt=timezone.now() - cls.SILENCE)

    @classmethod
    def unserved_queues(cls) -> list[str]:
        return sorted(set(map(str, Queue)) - set(cls.alive().values_list("queue", flat=True)))
