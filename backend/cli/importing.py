import re
from pathlib import Path

import click

from annotation.errors import Refused
from backend.cli.base import Output, path, reports, run_job


@click.command("import")
@click.argument("project")
@click.option("--split", default="", metavar="NAME", help="The split that the questions are in.")
@click.option("--language", metavar="CODE", help="A new project's language.  [default: it]")
@click.option("--source", type=path, help="English questions.")
@click.option("--target", type=path, help="Machine translations.")
@click.option("--gold", type=path, help="Translations that people validated.")
@click.option("--edits", type=path, help="An exported spreadsheet that someone has edited.")
@click.option("--images", type=path, help="A folder or zip of photos.")
@click.option("--features", type=path, help="Region features in LXMERT's TSV format.")
@click.option(
    "--object-labels",
    type=path,
    help="The detector's class names.  [default: objects_vocab.txt beside the features]",
)
@click.option("--scene-graphs", type=path, help="GQA's scene graphs.")
@click.option(
    "--column",
    "headings",
    multiple=True,
    metavar="PART.COLUMN=HEADING",
    help="A table's own heading for a column, as in target.question=Domanda.",
)
@click.option("--dry-run", is_flag=True, help="Check the files and change nothing.")
@reports
def import_(
    project: str,
    split: str,
    language: str | None,
    headings: tuple[str, ...],
    dry_run: bool,
    **files: Path | None,
) -> Output:
    """Import files, creating the project if need be.

    Questions are in GQA's or LXMERT's JSON, JSON Lines, CSV, TSV, XLSX or Parquet, plain or
    gzipped. They join on their ids, so the files can come together or in any order.
    """
    from annotation.administration.projects import project_for_import
    from annotation.importing.job import order_import

    given = {part: file for part, file in files.items() if file}
    with project_for_import(project, language) as found:
        result = run_job(order_import(found, split, given, dry_run, _columns(headings)))
        text = (
            "The files can be imported."
            if dry_run
            else f"Job {result['job']} imported into {project}."
        )
        if stored := found.splits.filter(name__iexact=split).first():
            text += f" {stored.name} is a {stored.role} split."
    return Output(result, text)


def _columns(headings: tuple[str, ...]) -> dict[str, dict[str, str]]:
    columns: dict[str, dict[str, str]] = {}
    for each in headings:
        if not (parts := re.fullmatch(r"(\w+)\.(\w+)=(.+)", each)):
            raise Refused(f"Write --column as in target.question=Domanda, not '{each}'.")
        columns.setdefault(parts[1], {})[parts[2]] = parts[3]
    return columns


@click.command()
@click.argument("project")
@click.argument("job", type=int)
@reports
def undo(project: str, job: int) -> Output:
    """Take back the newest import or translation.

    JOB is its number in `vaglio jobs`. It is refused once someone has worked on its items.
    """
    from annotation.administration.projects import get_project
    from annotation.storage.batches import undo_job

    if not (found := get_project(project).jobs.filter(pk=job).first()):
        raise Refused(f"Project {project} has no job {job}.")
    undo_job(found)
    return Output({"job": job}, f"Undid job {job}: {found.title}.")


commands = [import_, undo]
