"""The file of a release that holds the other fields of GQA's official format."""

from pathlib import Path

import orjson

from annotation.formats.release import DETAILS
from annotation.models import Details, Project
from annotation.progress import Progress
from annotation.storage.database import bytewise


def write_details(project: Project, folder: Path, progress: Progress) -> None:
    """A line for each item that has any, in the order of items.jsonl. With none, no file."""
    details = Details.objects.filter(batch__project=project)
    if not (count := details.count()):
        return
    progress.stage("Writing GQA's other fields", count)
    with (folder / DETAILS).open("wb") as lines:
        for split in sorted(project.splits.all(), key=lambda split: split.name):
            rows = details.filter(item__split=split).order_by(bytewise("item__question_id"))
            for question_id, fields in rows.values_list("item__question_id", "fields").iterator():
                line = {
                    "split": split.name,
                    "question_id": question_id,
                    "fields": orjson.Fragment(fields),
                }
                lines.write(orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE))
                progress.advance()
