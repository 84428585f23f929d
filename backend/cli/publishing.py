from pathlib import Path

import click

from backend.cli.base import Output, listing, path, reports, run_job


@click.command()
@click.argument("project")
@click.option("--split", metavar="NAME", help="Of the frequent answers.  [default: all]")
@click.option("--format", "kind", type=click.Choice(["md", "tex"]), help="As Markdown or LaTeX.")
@click.option("--csv", type=path, metavar="DIR", help="Also write splits.csv and answers.csv.")
@reports
def stats(project: str, split: str | None, kind: str | None, csv: Path | None) -> Output:
    """Count each split's items, and list the most frequent answers."""
    from annotation.administration.projects import get_project
    from annotation.measures.statistics import statistics
    from annotation.measures.statistics_tables import tables

    found = get_project(project)
    document = statistics(found, split)
    made = tables(document, found.language_name)
    if csv:
        csv.mkdir(parents=True, exist_ok=True)
        for name, table in made.items():
            (csv / f"{name}.csv").write_bytes(table.file("csv"))
    parts = [table.text(kind or "simple") for table in made.values() if table.rows]
    if document["answers"]["items"] and not kind:
        parts.append(
            "{kept:.1%} of {items:,} items keep their answer one to one; "
            "{kept_before_rules:.1%} did before the rules.".format(**document["answers"])
        )
    return Output(document, "\n\n".join(parts) or f"{project} has no items yet.")


@click.command()
@click.argument("project")
@click.option("--cut", is_flag=True, help="First cut one, if the data has changed.")
@reports
def releases(project: str, cut: bool) -> Output:
    """List the releases."""
    from annotation.administration.projects import get_project
    from annotation.data_card.figures import total
    from annotation.publishing.releases import order_release

    found = get_project(project)
    if cut:
        run_job(order_release(found))
    rows = [
        {
            "id": release.pk,
            "created_at": release.created_at.isoformat(timespec="seconds"),
            **{field: total(release.manifest, field) for field in ("exported", "gold")},
            "up_to_date": release.version == found.version,
        }
        for release in found.releases.all()
    ]
    return Output({"releases": rows}, listing(rows, "No release yet. Add --cut.", intfmt=","))


@click.command()
@click.argument("project")
@click.argument("old", type=int)
@click.argument("new", type=int)
@click.option("--out", type=path, metavar="FILE", help="Write the items that differ: JSON Lines.")
@reports
def diff(project: str, old: int, new: int, out: Path | None) -> Output:
    """Compare two releases, item by item."""
    from tabulate import tabulate

    from annotation.administration.projects import get_project
    from annotation.formats.release_changes import KINDS
    from annotation.publishing.comparing import get_comparison

    comparison = get_comparison(get_project(project), old, new)
    if comparison.needs_job:
        run_job(comparison.order())
    if out:
        with out.open("wb") as file:
            file.writelines(comparison.json_lines(comparison.rows()))
    summary = comparison.summary()
    rows = [[name, s["changed"], *s["kinds"].values()] for name, s in summary["splits"].items()]
    table = tabulate(rows, ["Split", "Items", *KINDS.values()], intfmt=",")
    return Output(summary, table if summary["changed"] else "No item differs.")


commands = [stats, releases, diff]
