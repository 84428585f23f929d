"""Removing the rows of batches that were never published."""

import shutil

from django.db import connection
from django.db.models import F

from annotation import models
from annotation.models import Batch, Job, Project

# Rows come before those that they point to.
TABLES = [
    models.Notice,
    models.Revision,
    models.Silver,
    models.Details,
    models.Source,
    models.Item,
    models.Split,
    models.Photo,
    models.SceneGraph,
    models.FeatureSet,
    models.ObjectLabels,
]
ROWS_AT_ONCE = 5000


def discard(batch: Batch) -> None:
    """Does nothing to a published batch. Deletes in short steps, so that saves get their turn."""
    pending = Batch.objects.filter(pk=batch.pk, published=False)
    if not pending.exists():
        return
    with connection.cursor() as cursor:
        for model in TABLES:
            table, key = model._meta.db_table, model._meta.pk.column
            some = f"SELECT {key} FROM {table} WHERE batch_id = %s LIMIT {ROWS_AT_ONCE}"
            while True:
                cursor.execute(f"DELETE FROM {table} WHERE {key} IN ({some})", [batch.pk])
                if cursor.rowcount < ROWS_AT_ONCE:
                    break
    shutil.rmtree(batch.folder, ignore_errors=True)
    pending.delete()


def sweep_abandoned(project: Project) -> None:
    pending = project.batches.filter(published=False)
    for batch in pending.exclude(job__state=Job.State.RUNNING, job__attempt=F("attempt")):
        discard(batch)
