"""Features for photos that no detector has seen: a grid of cells from an image classifier."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from annotation.errors import Refused
from annotation.evaluation.experiments import absolute_if_folder
from annotation.formats.feature_store import FeatureStore, Regions, write_store
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.jobs.requirements import require_models
from annotation.models import Batch, FeatureSet, Job, Photo, Project
from annotation.storage.batches import discard
from annotation.storage.database import mark_changed

DEFAULT_MODEL = "microsoft/resnet-50"
Extract = Callable[[Iterable[Path]], Iterator[Regions]]


def order_grid(project: Project, model: str | None = None, every_photo: bool = False) -> Order:
    require_models("train")
    if not Photo.objects.filter(project=project).exists():
        raise Refused(f"Project {project.name} has no photos. Import them first.")
    model = absolute_if_folder(model or DEFAULT_MODEL)
    arguments = {"model": model, "every_photo": every_photo}
    return Order(project, Job.Kind.GRID, f"Extract a grid with {Path(model).name}", arguments)


def photos_without(project: Project, sets: Iterable[FeatureSet]) -> dict[str, Photo]:
    held = FeatureStore([each.folder for each in sets])
    photos = Photo.objects.filter(project=project).order_by("pk").iterator()
    return {photo.image_id: photo for photo in photos if photo.image_id not in held}


def store_grids(
    context: JobContext, model: str, every_photo: bool, load: Callable[[str], Extract]
) -> dict[str, Any]:
    project, origin = context.project, f"{model} grid"
    enough = [model] if every_photo else [model, ""]
    photos = photos_without(project, project.feature_sets.filter(grid_model__in=enough))
    if not photos:
        context.log("Every photo has its features.")
        return {"photos": 0, "origin": origin}
    context.stage(f"Loading {model}")
    grids = load(model)(photo.path for photo in photos.values())
    context.stage("Extracting", len(photos))

    def counted() -> Iterator[tuple[str, Regions]]:
        for pair in zip(photos, grids, strict=True):
            yield pair
            context.advance()

    batch = Batch.objects.create(project=project, job=context.job, attempt=context.job.attempt)
    try:
        made = FeatureSet(batch=batch, project=project, origin=origin, grid_model=model)
        made.name = f"job {context.job.pk}"
        made.photos, made.dimensions, made.sha256 = write_store(made.folder, counted())
        with context.committing():
            made.save()
            Batch.objects.filter(pk=batch.pk).update(published=True)
            mark_changed(project, by_batch=True)
    finally:
        discard(batch)
    context.log(f"Photos with features from {origin}: {made.photos:,}")
    return {"photos": made.photos, "origin": origin}
