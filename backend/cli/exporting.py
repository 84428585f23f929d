from pathlib import Path

import click

from backend.cli.base import Output, path, reports, run_job


@click.command()
@click.argument("project")
@click.option("--out", required=True, type=path, help="The folder to write to.")
@click.option("--format", type=click.Choice(["lxmert"]), default="lxmert", expose_value=False)
@reports
def export(project: str, out: Path) -> Output:
    """Write the current release's files, cutting one if the data has changed."""
    from annotation.exporting import copy_release
    from annotation.projects import get_project
    from annotation.releases import get_release, order_release

    found = get_project(project)
    release = get_release(found, run_job(order_release(found))["release"])
    copy_release(release, out)
    return Output(
        {"release": release.pk, "out": str(out), "files": release.file_names},
        f"Wrote release {release.pk} to {out}: {', '.join(release.file_names)}",
    )


commands = [export]
