from pathlib import Path

import click

from backend.cli.base import Output, TerminalProgress, path, reports, run_job


@click.command()
@click.argument("project")
@click.option("--out", required=True, type=path, help="The folder to write to.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["lxmert", "gqa", "csv", "xlsx", "parquet"]),
    default="lxmert",
    show_default=True,
)
@click.option("--release", "release_id", type=int, metavar="ID", help="An earlier release.")
@reports
def export(project: str, out: Path, kind: str, release_id: int | None) -> Output:
    """Write the current release's files, cutting one if the data has changed."""
    from annotation.exporting import check_format, write_export
    from annotation.projects import get_project
    from annotation.releases import get_release, order_release

    found = get_project(project)
    check_format(kind)
    if release_id is None:
        release_id = run_job(order_release(found))["release"]
    release = get_release(found, release_id)
    progress = TerminalProgress()
    with progress.bar:
        names = write_export(release, kind, out, progress)
    return Output(
        {"release": release.pk, "out": str(out), "files": names},
        f"Wrote release {release.pk} to {out}: {', '.join(names)}",
    )


commands = [export]
