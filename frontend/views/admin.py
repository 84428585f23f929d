"""Watching jobs and changing settings."""

from django.core.paginator import Paginator
from django.shortcuts import get_object_or_404

from annotation.administration.losses import labelled, losses_by_split, project_losses
from annotation.models import Job, Project, Role, Worker
from annotation.storage.batches import undoable_job
from frontend.views.base import Context, SignedInRequest, project_page


@project_page("jobs", Role.ADMIN)
def jobs(request: SignedInRequest, project: Project) -> Context:
    rows = (
        project.jobs.filter(parent=None)
        .exclude(kind=Job.Kind.ASK)
        .select_related("created_by")
        .defer("log")
    )
    page = Paginator(rows, 30).get_page(request.GET.get("page"))
    return {"page": page, "unserved": Worker.unserved_queues()}


@project_page("job", Role.ADMIN)
def job(request: SignedInRequest, project: Project, pk: int) -> Context:
    return {"job": get_object_or_404(project.jobs, pk=pk), "undoable": undoable_job(project)}


@project_page("settings", Role.ADMIN)
def settings(request: SignedInRequest, project: Project) -> Context:
    splits = losses_by_split(project)
    return {
        "directions": Project.Direction.choices,
        "split_losses": [(name, labelled(lost)) for name, lost in splits.items()],
        "project_losses": labelled(project_losses(project, splits.values())),
    }
