"""Runs and their features."""

from django.shortcuts import get_object_or_404
from django.urls import path

from annotation.evaluation import grids
from annotation.evaluation.curves import Curves
from annotation.evaluation.news import news_since
from annotation.evaluation.recipes import RECIPES, SETTINGS, recipe_with
from annotation.jobs.chain import kept_path
from annotation.models import Job, Photo, Project, Role, Run, Score, SplitRole
from frontend.charts import training_charts
from frontend.views.base import Context, SignedInRequest, project_page

NEWEST_SCORES = 30


@project_page("models", Role.REVIEWER)
def models(request: SignedInRequest, project: Project) -> Context:
    splits = list(project.splits.order_by("role", "name"))
    learnable = [split for split in splits if split.role != SplitRole.TEST]
    going = project.jobs.filter(
        kind=Job.Kind.TRAIN, state__in=[Job.State.WAITING, Job.State.RUNNING], run=None
    )
    return {
        "splits": splits,
        "learnable": learnable,
        "validation": next((s for s in learnable[1:] if s.role == SplitRole.VALIDATION), None),
        "test": next((split for split in splits if split.role == SplitRole.TEST), None),
        "recipes": RECIPES,
        "settings": {name: each.metadata["meaning"] for name, each in SETTINGS.items()},
        "origins": sorted(set(project.feature_sets.values_list("origin", flat=True))),
        "releases": project.releases.values_list("pk", flat=True),
        "trainings": [(job, training_charts(Curves.read(kept_path(job.pk)))) for job in going],
        "runs": Run.objects.filter(release__project=project),
        "scores": Score.objects.filter(release__project=project)[:NEWEST_SCORES],
    }


@project_page("models/run", Role.REVIEWER)
def run(request: SignedInRequest, project: Project, pk: int) -> Context:
    found = get_object_or_404(Run, release__project=project, pk=pk)
    recipe = vars(recipe_with(found.recipe, found.overrides))
    return {
        "run": found,
        "charts": training_charts(Curves.read(found.folder)),
        "settings": {name: recipe[name] for name in SETTINGS},
        "scores": found.scores.all(),
        "news": news_since(found),
    }


@project_page("models/features", Role.REVIEWER)
def features(request: SignedInRequest, project: Project) -> Context:
    sets = list(project.feature_sets.all())
    return {
        "sets": sets,
        "has_photos": Photo.objects.filter(project=project).exists(),
        "without": len(grids.photos_without(project, sets)),
        "grid_model": grids.DEFAULT_MODEL,
    }


routes = [
    path("models/", models, name="models"),
    path("models/runs/<int:pk>/", run, name="run"),
    path("models/features/", features, name="features"),
]
