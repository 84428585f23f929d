"""The import job."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from annotation.batches import discard, sweep_abandoned
from annotation.database import mark_changed, validate
from annotation.errors import Refused
from annotation.formats.edited_sheets import refuse_exported_silver
from annotation.formats.question_tables import HEADINGS
from annotation.importing.edits import EditImport
from annotation.importing.inputs import forget_uploads
from annotation.importing.photos import PhotoImport
from annotation.importing.questions import QuestionImport
from annotation.importing.staging import TEXT_PARTS, Staging
from annotation.importing.zeros import refuse_lost_zeros
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.models import Batch, Job, Project, Split
from annotation.projects import get_split, role_from_name

PARTS = (*TEXT_PARTS, "edits", "images", "features", "object_labels", "scene_graphs")
COUNTS = {
    "items": "New items",
    "source": "English texts",
    "details": "Question types",
    "silver": "Machine translations",
    "gold": "Validated texts",
    "edits": "Edits that became gold",
    "notices": "Sent to a reviewer",
    "photos": "Photos",
    "features": "Photos with region features",
    "object_labels": "Names of object classes",
    "scene_graphs": "Scene graphs",
}

Columns = Mapping[str, Mapping[str, str]]  # for each part, the heading of each unusual column


def order_import(
    project: Project,
    split: str,
    files: Mapping[str, Path],
    dry_run: bool = False,
    columns: Columns | None = None,
) -> Order:
    if not files:
        raise Refused("Give at least one file to import.")
    for path in files.values():
        if not path.exists():
            raise Refused(f"{path}: there is no such file or folder.")
    if texts := files.keys() & set(TEXT_PARTS):
        if "edits" in files:
            raise Refused("Import an edited spreadsheet apart from other questions.")
        if not split:
            raise Refused("Name the split that these questions belong to.")
        validate(Split(name=split), exclude=["project", "batch", "role"])
    for part, chosen in (columns or {}).items():
        if part not in texts:
            raise Refused(f"Columns are chosen for {part}, but there is no such table.")
        if unknown := chosen.keys() - HEADINGS.keys():
            raise Refused(f"'{min(unknown)}' is none of the columns {', '.join(HEADINGS)}.")
    names = ", ".join(path.name for path in files.values())
    return Order(
        project,
        Job.Kind.IMPORT,
        f"{'Try importing' if dry_run else 'Import'} {names}",
        {
            "split": split,
            "files": {part: str(path.absolute()) for part, path in files.items()},
            "dry_run": dry_run,
            "columns": columns or {},
        },
    )


def run_import(
    context: JobContext, split: str, files: dict[str, str], dry_run: bool, columns: Columns
) -> dict[str, Any]:
    """A dry run does everything but publish, so it finds all that the real one would."""
    paths = {part: Path(path) for part, path in files.items()}
    sweep_abandoned(context.project)
    written: dict[Batch, Counter[str]] = {}

    def new_batch() -> tuple[Batch, Counter[str]]:
        job = context.job
        batch = Batch.objects.create(project=context.project, job=job, attempt=job.attempt)
        return batch, written.setdefault(batch, Counter())

    try:
        texts: QuestionImport | EditImport | None = None
        if "edits" in paths:
            texts = EditImport(*new_batch(), get_split(context.project, split) if split else None)
            texts.write(paths["edits"], context)
        elif questions := {part: paths[part] for part in TEXT_PARTS if part in paths}:
            texts = _write_questions(context, *new_batch(), split, questions, columns)
        # In a batch of their own, photos outlive a split that is deleted.
        PhotoImport(*new_batch(), context).write(paths)
        filled = [batch.pk for batch, counts in written.items() if counts.total()]
        if filled and not dry_run:
            if isinstance(texts, QuestionImport) and texts.added.total():
                texts.prepare(context)
            with context.committing():
                if texts:
                    texts.yield_to_people()
                Batch.objects.filter(pk__in=filled).update(published=True)
                mark_changed(context.project, by_batch=True)
    finally:
        for batch in written:
            discard(batch)
    if not dry_run:
        forget_uploads(paths.values())
    added = sum(written.values(), Counter[str]())
    for name, count in added.items():
        context.log(f"{COUNTS[name]}: {count:,}")
    if dry_run or not added:
        context.log("This was a trial: nothing changed." if dry_run else "Nothing was new.")
    return {"added": {name: added[name] for name in COUNTS}, "dry_run": dry_run}


def _write_questions(
    context: JobContext,
    batch: Batch,
    added: Counter[str],
    name: str,
    paths: Mapping[str, Path],
    columns: Columns,
) -> QuestionImport:
    held = batch.project.splits.filter(name__iexact=name).first()
    if held and "gold" in paths:
        refuse_exported_silver(paths["gold"])
    split = held or Split.objects.create(
        batch=batch, project=batch.project, name=name, role=role_from_name(name)
    )
    questions = QuestionImport(batch, split, added)
    with Staging(context.scratch / "staging.sqlite3", paths, context, columns) as staging:
        try:
            questions.write(staging, context)
        except Refused:  # lost zeros pass for a duplicate, or for a question on the wrong photo
            refuse_lost_zeros(context, split, paths, columns)
            raise
    # Or they bring items that are new beside the split's own, or beside the largest file's.
    if added["items"] > (0 if held else max(added["source"], added["silver"], added["gold"])):
        refuse_lost_zeros(context, split, paths, columns)
    return questions
