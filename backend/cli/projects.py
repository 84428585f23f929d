import sys

import click

from annotation.errors import Refused
from backend.cli.base import Output, listing, reports


@click.command("projects")
@reports
def list_projects() -> Output:
    """List the projects, and say where their data is."""
    from django.conf import settings

    from annotation.models.accounts import live_projects

    rows = [
        {
            "name": each.name,
            "language": each.language,
            "splits": [s.name for s in each.splits.all()],
        }
        for each in live_projects().prefetch_related("splits")
    ]
    lines = [f"{row['name']} ({row['language']}): {', '.join(row['splits'])}" for row in rows]
    text = "\n".join(lines) or "No project yet. Importing a file creates one."
    return Output(
        {"home": str(settings.HOME), "projects": rows}, f"{text}\nThe home is {settings.HOME}"
    )


@click.command()
@click.argument("project")
@click.option(
    "--limit", type=click.IntRange(1, 10_000), default=20, show_default=True, help="Jobs to show."
)
@reports
def jobs(project: str, limit: int) -> Output:
    """List the newest jobs."""
    from annotation.administration.projects import get_project
    from annotation.models import Job

    found = get_project(project).jobs.filter(parent=None).exclude(kind=Job.Kind.ASK)
    rows = [dict(row) for row in found.values("id", "state", "title", "error")[:limit]]
    widths = [None, None, 40, 40]
    return Output({"jobs": rows}, listing(rows, "No job yet.", maxcolwidths=widths))


@click.command("project")
@click.argument("project")
@click.option("--language", metavar="CODE", help="Only while it holds no translation.")
@click.option("--direction", type=click.Choice(["ltr", "rtl"]), help="Of the script.")
@click.option("--yes", "yes_word", metavar="WORD", help="The translation of the answer yes.")
@click.option("--no", "no_word", metavar="WORD", help="The translation of the answer no.")
@click.option(
    "--model", "translation_model", metavar="NAME_OR_DIR", help="Translates from English."
)
@click.option("--prefix", "translation_prefix", help="Goes before every input of --model.")
@click.option(
    "--back-model", "back_translation_model", metavar="NAME_OR_DIR", help="Translates to English."
)
@click.option("--back-prefix", "back_translation_prefix", help="The same for --back-model.")
@click.option("--licence", metavar="ID", help="Of the released data, such as cc-by-sa-4.0.")
@click.option("--credit", metavar="TEXT", help="Whom the data card credits.")
@reports
def project_settings(project: str, **settings: str | None) -> Output:
    """Show or change a project's settings."""
    from annotation.administration.projects import change_settings, get_project

    changes = {field: value for field, value in settings.items() if value is not None}
    changed = change_settings(get_project(project), **changes)
    document = {field: getattr(changed, field) for field in sorted(settings)}
    return Output(document, "\n".join(f"{field}: {value!r}" for field, value in document.items()))


@click.command("split")
@click.argument("project")
@click.argument("name")
@click.option(
    "--role",
    required=True,
    type=click.Choice(["training", "validation", "test"]),
    help="Test items never reach training.",
)
@reports
def split_role(project: str, name: str, role: str) -> Output:
    """Change a split's role."""
    from annotation.administration.projects import get_project, get_split, set_split_role

    split = set_split_role(get_split(get_project(project), name), role)
    return Output({"name": split.name, "role": role}, f"{split.name} is a {role} split.")


@click.command()
@click.argument("project")
@click.option("--split", metavar="NAME", help="Delete only this split.")
@click.option("--confirm", metavar="NAME", help="The name of what is deleted, instead of a prompt.")
@reports
def delete(project: str, split: str | None, confirm: str | None) -> Output:
    """Delete a project, or one of its splits, for good."""
    from annotation.administration import deleting
    from annotation.administration.losses import labelled, losses_of
    from annotation.administration.projects import get_project, get_split
    from annotation.jobs.running import run_delivered
    from backend.bootstrap import load_jobs

    found = get_project(project)
    doomed = found if split is None else get_split(found, split)
    what = f"{doomed._meta.model_name} {doomed.name}"
    lost = losses_of(doomed)
    listed = "".join(f"\n  {label}: {count:,}" for label, count in labelled(lost))
    if confirm is None:
        warning = f"Deleting the {what} loses these for good:{listed}"
        if not sys.stdin.isatty():
            raise Refused(f"{warning}\nTo go ahead, add --confirm {doomed.name}")
        confirm = click.prompt(f"{warning}\nType its name to go ahead", err=True)
    job = deleting.delete(doomed, confirm)
    click.echo(f"The {what} is gone. Freeing its space.", err=True)
    load_jobs()
    run_delivered(job.pk)  # as a worker would, so that one takes over if this is killed
    return Output({"deleted": doomed.name, "lost": lost}, f"Deleted the {what}:{listed}")


commands = [list_projects, project_settings, split_role, jobs, delete]
