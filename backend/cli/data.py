from dataclasses import asdict
from pathlib import Path

import click

from annotation.errors import Refused
from backend.cli.base import Output, reports, run_job

path = click.Path(path_type=Path)


@click.command("import")
@click.argument("project")
@click.option("--split", default="", metavar="NAME", help="The split that the questions are in.")
@click.option("--language", metavar="CODE", help="A new project's language.  [default: it]")
@click.option("--source", type=path, help="English questions.")
@click.option("--target", type=path, help="Machine translations.")
@click.option("--gold", type=path, help="Translations that people validated.")
@click.option("--images", type=path, help="A folder or zip of photos.")
@click.option("--features", type=path, help="Region features in LXMERT's TSV format.")
@click.option("--object-labels", type=path, help="[default: objects_vocab.txt beside the features]")
@click.option("--scene-graphs", type=path, help="GQA's scene graphs.")
@click.option("--dry-run", is_flag=True, help="Check the files and change nothing.")
@reports
def import_(
    project: str, split: str, language: str | None, dry_run: bool, **files: Path | None
) -> Output:
    """Import files, plain or gzipped, creating the project if need be."""
    from annotation.importing.job import order_import
    from annotation.projects import project_for_import

    given = {part: file for part, file in files.items() if file}
    with project_for_import(project, language) as found:
        result = run_job(order_import(found, split, given, dry_run))
        text = (
            "The files can be imported."
            if dry_run
            else f"Job {result['job']} imported into {project}."
        )
        if stored := found.splits.filter(name__iexact=split).first():
            text += f" {stored.name} is a {stored.role} split."
    return Output(result, text)


@click.command()
@click.argument("project")
@click.argument("job", type=int)
@reports
def undo(project: str, job: int) -> Output:
    """Take back the newest import or translation, if nobody has worked on it."""
    from annotation.batches import undo_job
    from annotation.projects import get_project

    if not (found := get_project(project).jobs.filter(pk=job).first()):
        raise Refused(f"Project {project} has no job {job}.")
    undo_job(found)
    return Output({"job": job}, f"Undid job {job}: {found.title}.")


@click.command("project")
@click.argument("project")
@click.option("--language", metavar="CODE")
@click.option("--direction", type=click.Choice(["ltr", "rtl"]))
@click.option("--yes", "yes_word", metavar="WORD")
@click.option("--no", "no_word", metavar="WORD")
@click.option("--model", "translation_model", metavar="NAME_OR_DIR", help="From English.")
@click.option("--prefix", "translation_prefix")
@click.option("--back-model", "back_translation_model", metavar="NAME_OR_DIR", help="To English.")
@click.option("--back-prefix", "back_translation_prefix")
@reports
def project_settings(project: str, **settings: str | None) -> Output:
    """Show or change a project's settings."""
    from annotation.projects import change_settings, get_project

    changes = {field: value for field, value in settings.items() if value is not None}
    changed = change_settings(get_project(project), **changes)
    document = {field: getattr(changed, field) for field in sorted(settings)}
    return Output(document, "\n".join(f"{field}: {value!r}" for field, value in document.items()))


@click.command("split")
@click.argument("project")
@click.argument("name")
@click.option("--role", required=True, type=click.Choice(["training", "validation", "test"]))
@reports
def split_role(project: str, name: str, role: str) -> Output:
    """Change a split's role."""
    from annotation.projects import get_project, get_split, set_split_role

    split = set_split_role(get_split(get_project(project), name), role)
    return Output({"name": split.name, "role": role}, f"{split.name} is a {role} split.")


@click.command()
@click.argument("project")
@click.option("--split", required=True, metavar="NAME")
@click.option("--size", type=int, help="[default: 3000, or all of a smaller split]")
@click.option("--seed", default=0, show_default=True)
@click.option("--overlap", default=0.1, show_default=True, help="The share that two people judge.")
@reports
def sample(project: str, split: str, size: int | None, seed: int, overlap: float) -> Output:
    """Draw a balanced random sample for the review queue."""
    from tabulate import tabulate

    from annotation.projects import get_project, get_split
    from annotation.sampling import draw_sample, sample_question_ids

    drawn = draw_sample(get_split(get_project(project), split), size, seed, overlap)
    rows = [
        [facet.replace("_", " "), gaps["in_split"], gaps["in_sample"], gaps["largest_gap_points"]]
        for facet, gaps in drawn.balance.items()
    ]
    table = tabulate(rows, ["", "in the split", "in the sample", "largest gap (points)"])
    return Output(
        {"sample": drawn.pk, "balance": drawn.balance, "question_ids": sample_question_ids(drawn)},
        f"Sample {drawn.pk} holds {drawn.size:,} items of {split}.\n{table}",
    )


@click.command()
@click.argument("project")
@click.option("--out", required=True, type=path, help="The folder to write to.")
@click.option("--format", type=click.Choice(["lxmert"]), default="lxmert", expose_value=False)
@reports
def export(project: str, out: Path) -> Output:
    """Write the current release's files, cutting one if the data has changed."""
    from annotation.projects import get_project
    from annotation.releases import copy_release, get_release, order_release

    found = get_project(project)
    release = get_release(found, run_job(order_release(found))["release"])
    copy_release(release, out)
    return Output(
        {"release": release.pk, "out": str(out), "files": release.file_names},
        f"Wrote release {release.pk} to {out}: {', '.join(release.file_names)}",
    )


@click.command()
@click.argument("project")
@reports
def stats(project: str) -> Output:
    """Count each split's items, photos and answers."""
    from tabulate import tabulate

    from annotation.projects import get_project
    from annotation.stats import project_stats

    splits = {name: asdict(each) for name, each in project_stats(get_project(project)).items()}
    fields = next(iter(splits.values()), {})
    rows = [
        [field.replace("_", " "), *(each[field] for each in splits.values())] for field in fields
    ]
    table = tabulate(
        rows, ["", *splits], colglobalalign="right", colalign=["left"] if rows else None
    )
    return Output({"splits": splits}, table if rows else f"{project} has no items yet.")
