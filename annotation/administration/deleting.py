"""Deleting a split or a project. One transaction hides it, and a job then frees the space."""

import shutil
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.catalogue.shelves import catalogue_folder, stock_shelves
from annotation.errors import Refused
from annotation.importing.inputs import forget_uploads
from annotation.jobs.chain import kept_path
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.jobs.recovery import recover_dead_jobs
from annotation.models import (
    Batch,
    Item,
    Job,
    Lease,
    Notice,
    Project,
    Revision,
    Route,
    Split,
    SplitRole,
    User,
)
from annotation.models.accounts import DELETED
from annotation.publishing.comparing import comparisons_folder
from annotation.storage.batches import sweep_abandoned
from annotation.storage.database import locked, mark_changed
from annotation.storage.purging import dependants, purge


def delete(doomed: Project | Split, confirmation: str, user: User | None = None) -> Job:
    """Returns the job that frees the space, for the caller to send or to run."""
    kind = doomed._meta.model_name
    if confirmation != doomed.name:
        raise Refused(f"Nothing was deleted. To delete this {kind}, type its name: {doomed.name}")
    project = doomed.project if isinstance(doomed, Split) else doomed
    recover_dead_jobs()
    with locked(project):
        running = project.jobs.filter(state=Job.State.RUNNING).exclude(kind=Job.Kind.CLEAR)
        if job := running.first():
            raise Refused(f"Job {job.pk} is running: {job.title}. Wait for it, or cancel it.")
        if isinstance(doomed, Split):
            _hide_split(doomed)
        else:
            _hide_project(project)
        order = Order(project, Job.Kind.CLEAR, f"Clear away the deleted {kind} {doomed.name}")
        return order.create_job(created_by=user)


def clear_away(context: JobContext) -> dict[str, Any]:
    context.stage("Freeing the space")
    attended = Job.objects.filter(kind=Job.Kind.CLEAR, state=Job.State.RUNNING).values("project")
    for left_over in Project.objects.filter(name__startswith=DELETED).exclude(pk__in=attended):
        _clear_project(left_over, context.job)
    if context.project.name.startswith(DELETED):
        _clear_project(context.project, context.job)
    else:
        sweep_abandoned(context.project)
        stock_shelves(context.project, context)
    return {}


def _hide_split(split: Split) -> None:
    """Its imports are withdrawn. What is found without going through an item goes at once."""
    project = split.project
    _imports_into(split).update(published=False)
    purge(project.audits.filter(samples__split=split))
    for rows in dependants(split):
        if rows.model is not Item:
            purge(rows)
    # Given a join, SQLite would go through the items, which are many, and not through these.
    in_split = Exists(Item.including_pending.filter(pk=OuterRef("item"), split=split))
    for table in (Lease.objects, Notice.objects, Revision.objects):
        purge(table.filter(in_split))
    if split.role != SplitRole.TEST:  # an answer that it taught may go anywhere, as before
        for rule in project.fix_rules.all():
            if split.pk in rule.taught_by:
                project.fix_rules.filter(pk=rule.pk).update(taught_by=[])
    mark_changed(project, by_batch=True)


def _imports_into(split: Split) -> QuerySet[Batch]:
    """An import goes into one split, so any one of its rows tells which."""
    items = Item.objects.filter(batch=OuterRef("pk"))
    gold = Revision.objects.filter(batch=OuterRef("pk"), route=Route.IMPORT)
    batches = split.project.batches.alias(
        of_items=items.values("split")[:1], of_gold=gold.values("item__split")[:1]
    )
    found = batches.filter(Q(pk=split.batch_id) | Q(of_items=split.pk) | Q(of_gold=split.pk))
    return Batch.objects.filter(pk__in=list(found.values_list("pk", flat=True)))


def _hide_project(project: Project) -> None:
    Project.objects.filter(pk=project.pk).update(name=f"{DELETED}{project.pk}")
    project.members.clear()
    project.jobs.filter(state=Job.State.WAITING).update(state=Job.State.CANCELLED)


def _clear_project(project: Project, own_job: Job) -> None:
    for job in project.jobs.exclude(pk=own_job.pk).only("attempt", "arguments").iterator():
        for folder in (job.scratch, kept_path(job.pk)):
            shutil.rmtree(folder, ignore_errors=True)
        forget_uploads(_paths_in(job.arguments))
    for folder in (catalogue_folder(project.pk), comparisons_folder(project.pk)):
        shutil.rmtree(folder, ignore_errors=True)
    for rows in dependants(project):
        purge(rows.exclude(pk=own_job.pk) if rows.model is Job else rows)
    # The job goes last, and with the project, so that a kill leaves it to start again.
    with transaction.atomic():
        purge(Project.objects.filter(pk=project.pk))


def _paths_in(arguments: dict[str, Any]) -> list[Path]:
    values = [*arguments.values(), *arguments.get("files", {}).values()]
    return [Path(value).resolve() for value in values if isinstance(value, str)]
