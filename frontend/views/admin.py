"""Bringing data in, watching jobs and changing settings."""

from django.core.paginator import Paginator
from django.shortcuts import get_object_or_404

from annotation.batches import undoable_job
from annotation.importing.inputs import inbox_folder, inbox_names
from annotation.models import Job, Project, Role, SplitRole, Worker
from annotation.stats import project_stats
from frontend.views.base import Context, SignedInRequest, project_page


@project_page("data", Role.ADMIN)
def data(request: SignedInRequest, project: Project) -> Context:
    language = project.language_name
    return {
        "splits": project_stats(project),
        "roles": SplitRole.choices,
        "inbox": inbox_names(),
        "inbox_folder": inbox_folder(),
        "parts": [
            ("source", "English questions", "LXMERT or GQA JSON"),
            ("target", f"{language} machine translations", "If you have them already"),
            ("gold", f"Validated {language}", "Text that people have checked"),
            ("images", "Photos", "A zip, or a folder in the inbox"),
            ("features", "Region features", "LXMERT's TSV file; training needs it"),
            ("object_labels", "Object names", "The detector's objects_vocab.txt, for boxes"),
            ("scene_graphs", "Scene graphs", "GQA's JSON, for boxes"),
        ],
    }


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
    return {"directions": Project.Direction.choices}
