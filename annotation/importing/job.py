"""The import job."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from annotation.batches import discard, sweep_abandoned
from annotation.database import mark_changed, update_statistics, validate
from annotation.errors import Refused
from annotation.importing.inputs import forget_uploads
from annotation.importing.photos import PhotoImport
from annotation.importing.questions import QuestionImport
from annotation.importing.staging import TEXT_PARTS, Staging
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.models import Batch, Job, Project, Split
from annotation.projects import role_from_name

PARTS = (*TEXT_PARTS, "images", "features", "object_labels", "scene_graphs")
LARGE = 5000  # rows
COUNTS = {
    "items": "New items",
    "source": "English texts",
    "details": "Question types",
    "silver": "Machine translations",
    "gold": "Validated texts",
    "notices": "Sent to a reviewer",
    "photos": "Photos",
    "features": "Photos with region features",
    "object_labels": "Names of object classes",
    "scene_graphs": "Scene graphs",
}


def order_import(
    project: Project, split: str, files: Mapping[str, Path], dry_run: bool = False
) -> Order:
    if not files:
        raise Refused("Give at least one file to import.")
    for path in files.values():
        if not path.exists():
            raise Refused(f"{path}: there is no such file or folder.")
    if files.keys() & set(TEXT_PARTS):
        if not split:
            raise Refused("Name the split that these questions belong to.")
        validate(Split(name=split), exclude=["project", "batch", "role"])
    names = ", ".join(path.name for path in files.values())
    return Order(
        project,
        Job.Kind.IMPORT,
        f"{'Try importing' if dry_run else 'Import'} {names}",
        {
            "split": split,
            "files": {part: str(path.absolute()) for part, path in files.items()},
            "dry_run": dry_run,
        },
    )


def run_import(
    context: JobContext, split: str, files: dict[str, str], dry_run: bool
) -> dict[str, Any]:
    """A dry run does everything but publish, so it finds all that the real one would."""
    paths = {part: Path(path) for part, path in files.items()}
    sweep_abandoned(context.project)
    batch = Batch.objects.create(
        project=context.project, job=context.job, attempt=context.job.attempt
    )
    added: Counter[str] = Counter()
    try:
        questions = None
        if paths.keys() & set(TEXT_PARTS):
            questions = QuestionImport(batch, _find_or_add_split(batch, split), added)
            with Staging(context.scratch / "staging.sqlite3", paths, context) as staging:
                questions.write(staging, context)
        PhotoImport(batch, added, context).write(paths)
        if added.total() and not dry_run:
            with context.committing():
                if questions:
                    questions.yield_to_people()
                Batch.objects.filter(pk=batch.pk).update(published=True)
                mark_changed(context.project, by_batch=True)
    finally:
        discard(batch)
    if added.total() > LARGE and not dry_run:
        update_statistics()
    if not dry_run:
        forget_uploads(paths.values())
    for name, count in (+added).items():
        context.log(f"{COUNTS[name]}: {count:,}")
    if dry_run or not added.total():
        context.log("This was a trial: nothing changed." if dry_run else "Nothing was new.")
    return {"added": {name: added[name] for name in COUNTS}, "dry_run": dry_run}


def _find_or_add_split(batch: Batch, name: str) -> Split:
    return batch.project.splits.filter(name__iexact=name).first() or Split.objects.create(
        batch=batch, project=batch.project, name=name, role=role_from_name(name)
    )
