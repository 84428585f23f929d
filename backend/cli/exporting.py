from pathlib import Path
from typing import Any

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
    help="LXMERT's or GQA's JSON, or a table.",
)
@click.option("--release", "release_id", type=int, metavar="ID", help="An earlier release.")
@reports
def export(project: str, out: Path, kind: str, release_id: int | None) -> Output:
    """Write the data set, cutting a release if it has changed."""
    from annotation.administration.projects import get_project
    from annotation.publishing.exporting import check_format, write_export
    from annotation.publishing.releases import get_release, order_release

    found = get_project(project)
    check_format(kind)
    if release_id is None:
        release_id = run_job(order_release(found))["release"]
    release = get_release(found, release_id)
    progress = TerminalProgress()
    with progress.bar:
        names = write_export(release, kind, out, progress)
    lines = [f"Wrote release {release.pk} to {out}: {', '.join(names)}"]
    lines += [_counts(name, split) for name, split in release.manifest["splits"].items()]
    return Output({"release": release.pk, "out": str(out), "files": names}, "\n".join(lines))


def _counts(name: str, split: dict[str, Any]) -> str:
    text = "{} has {exported:,} items, {gold:,} of them gold."
    if split["untranslated"]:
        text += " Left out {untranslated:,} with no translation."
    return text.format(name, **split)


commands = [export]
