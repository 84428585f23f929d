"""Releases, runs and scores."""

from django.urls import path

from annotation.models import Project, Role, Run, Score, SplitRole
from annotation.recipes import RECIPES
from frontend.views.base import Context, SignedInRequest, project_page


@project_page("releases", Role.REVIEWER)
def releases(request: SignedInRequest, project: Project) -> Context:
    return {"releases": project.releases.all()}


@project_page("models", Role.REVIEWER)
def models(request: SignedInRequest, project: Project) -> Context:
    splits = list(project.splits.order_by("role", "name"))
    learnable = [split for split in splits if split.role != SplitRole.TEST]
    return {
        "splits": splits,
        "learnable": learnable,
        "validation": next((s for s in learnable[1:] if s.role == SplitRole.VALIDATION), None),
        "recipes": RECIPES,
        "releases": project.releases.values_list("pk", flat=True),
        "runs": Run.objects.filter(release__project=project),
        "scores": Score.objects.filter(release__project=project),
    }


routes = [path("releases/", releases, name="releases"), path("models/", models, name="models")]
