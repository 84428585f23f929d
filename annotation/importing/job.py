"""The import job."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from annotation.errors import Refused
from annotation.formats.question_tables import HEADINGS
from annotation.importing.inputs import forget_uploads
from annotation.importing.staging import TEXT_PARTS
from annotation.importing.writing import Columns, write_import
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.models import Batch, Job, Project, Split
from annotation.storage.database import validate
from annotation.translating.translations import with_english_answers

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
    paths = {part: Path(path) for part, path in files.items()}
    added: Counter[str] = Counter()
    if Batch.objects.filter(job=context.job, published=True).exists():
        context.log("An earlier attempt had imported it.")  # and died before it could say so
    else:
        added = write_import(context, split, paths, dry_run, columns)
        _report(context, added, dry_run)
    if not dry_run:
        forget_uploads(paths.values())
    return {"added": {name: added[name] for name in COUNTS}, "dry_run": dry_run}


def _report(context: JobContext, added: Counter[str], dry_run: bool) -> None:
    for name, count in added.items():
        context.log(f"{COUNTS[name]}: {count:,}")
    if dry_run or not added:
        context.log("This was a trial: nothing changed." if dry_run else "Nothing was new.")
    elif added["silver"] and (english := with_english_answers(context.project).count()):
        context.log(
            f"Answers still in English: {english:,}. Translate them on the Translation page, or "
            f"with `vaglio translate {context.project.name} --answers-only`."
        )
