"""Bulk writes. Rows are written in short transactions and appear together, when published."""

from functools import cache
from pathlib import Path
from typing import ClassVar, Self, TypeVar

from django.conf import settings
from django.db import models
from django.db.models.expressions import RawSQL

from annotation.models.tunings import Tuning

Row = TypeVar("Row", bound=models.Model)


class Batch(models.Model):
    """One import, or one engine's translations."""

    IMPORT = "import"

    project = models.ForeignKey("Project", models.CASCADE, related_name="batches")
    job = models.ForeignKey("Job", models.SET_NULL, null=True)
    attempt = models.PositiveIntegerField()
    origin = models.TextField(default=IMPORT, help_text="`import`, or the translation model")
    signature = models.TextField(blank=True, help_text="The translation engine's settings")
    tuning = models.ForeignKey(Tuning, models.RESTRICT, null=True, related_name="+")
    answers_only = models.BooleanField(default=False, help_text="Its questions were imported")
    proposed = models.BooleanField(default=False, help_text="An admin is to adopt or discard it")
    published = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def folder(self) -> Path:
        return batch_folder(self.pk)


def batch_folder(batch_id: int) -> Path:
    return settings.HOME / "imports" / str(batch_id)


def pending_batches() -> RawSQL:
    """As SQL, since nearly every query holds it, and building it took a tenth of a save."""
    return RawSQL(f"SELECT id FROM {Batch._meta.db_table} WHERE NOT published", [])


class PublishedManager(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return _published(self.model).all()


@cache
def _published(model: type[Row]) -> models.QuerySet[Row]:
    return models.QuerySet(model).exclude(batch__in=pending_batches())


class Batched(models.Model):
    """A row that `objects` hides until its batch is published."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+")

    objects: ClassVar[PublishedManager[Self]] = PublishedManager()
    including_pending: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True


class Bulk(Batched):
    """A row that comes by the million. Only a batch writes it, so its keys need no checking.

    PostgreSQL would spend longer on that than on storing the row.
    """

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="+", db_constraint=False)

    class Meta:
        abstract = True


class MaybeBatched(Batched):
    """A row that comes from a batch or, with none, from a person."""

    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="+")  # type: ignore[assignment]

    class Meta:
        abstract = True
