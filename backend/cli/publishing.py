from dataclasses import asdict

import click

from backend.cli.base import Output, reports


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


commands = [stats]
