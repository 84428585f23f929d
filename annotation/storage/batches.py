"""Taking batches back, and removing the rows of those that are not published."""

from django.db.models import F, Q

from annotation import models
from annotation.errors import Refused
from annotation.models import Batch, Job, Project
from annotation.review.relabelling import relabel_after_english
from annotation.storage.database import locked, mark_changed
from annotation.storage.purging import purge


def undoable_job(project: Project) -> Job | None:
    """Only the newest: a later import leaves out what it finds there, and would lose it too."""
    newest = project.batches.filter(published=True).order_by("pk").last()
    return newest.job if newest else None


def undo_job(job: Job) -> None:
    """Hide what an import or a translation wrote. The next import frees the space."""
    project = job.project
    with locked(project):
        batches = project.batches.filter(job=job, published=True)
        if not batches.exists():
            raise Refused(f"Job {job.pk} has no import or translation to undo.")
        if (newest := undoable_job(project)) and newest != job:
            raise Refused(f"Undo job {newest.pk} first, which came later: {newest.title}.")
        if project.batches.filter(proposed=True, pk__gt=batches.latest("pk").pk).exists():
            raise Refused("A later translation waits on the Translation page. Discard it first.")
        if project.jobs.filter(state=Job.State.RUNNING).exists():
            raise Refused("A job is running in this project. Wait for it, or cancel it.")
        for batch in batches:
            if use := _use_of(batch):
                raise Refused(f"Job {job.pk} cannot be undone, because {use}.")
        models.Release.feature_sets.through.objects.filter(featureset__batch__in=batches).delete()
        undone = list(batches)
        batches.update(published=False)
        for batch in undone:
            relabel_after_english(batch)
        project.jobs.filter(pk=job.pk).update(state=Job.State.UNDONE)
        mark_changed(project, by_batch=True)


def _use_of(batch: Batch) -> str | None:
    work = models.Revision.objects.filter(batch=None)
    # These would be swept away with the batch, so no clock decides about them.
    built_on = work.filter(Q(item__batch=batch) | Q(shown_silver__batch=batch))
    touched = Q()
    for relation in ("source", "silvers", "revisions", "notices"):
        touched |= Q(**{f"item__{relation}__batch": batch})
    if built_on.exists() or work.filter(touched, created_at__gte=batch.created_at).exists():
        return "people have worked on its items"
    if models.SampleItem.objects.filter(item__batch=batch).exists():
        return "a sample was drawn from its items"
    if models.Run.objects.filter(release__feature_sets__batch=batch).exists():
        return "a run was trained on its features"
    return None


def discard(batch: Batch) -> None:
    """Does nothing to a published batch. Deletes in short steps, so that saves get their turn."""
    purge(Batch.objects.filter(pk=batch.pk, published=False))


def sweep_abandoned(project: Project) -> None:
    # Later rows point to earlier ones.
    pending = project.batches.filter(published=False, proposed=False).order_by("-pk")
    for batch in pending.exclude(job__state=Job.State.RUNNING, job__attempt=F("attempt")):
        discard(batch)
