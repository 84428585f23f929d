import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from itertools import islice
from typing import Any

import click

from backend.cli.base import run_job, started

RISKIEST_SHOWN = 10


@click.command()
@click.argument("name", metavar="PROJECT")
@click.option("--split", default="", metavar="NAME", help="Only this split.")
@click.option("--json", "as_json", is_flag=True, help="Print every item's risk and findings.")
def check(name: str, split: str, as_json: bool) -> None:
    """Check the translations, and list the riskiest."""
    with started():
        from annotation.administration.projects import get_project
        from annotation.risk.order import unvalidated_risks, with_findings
        from annotation.risk.scoring import order_scoring
        from annotation.storage.database import snapshot

        project = get_project(name)
        with redirect_stdout(sys.stderr):
            result = run_job(order_scoring(project, [split] if split else []))
        with snapshot():
            items = with_findings(unvalidated_risks(project, split).iterator())
            (_write_json if as_json else _write_text)(result, items)


def _write_json(result: dict[str, Any], items: Iterable[dict[str, Any]]) -> None:
    """An item at a time, because there may be a million."""
    from orjson import dumps

    output = sys.stdout.buffer
    output.write(dumps(result | {"items": []}).removesuffix(b"]}"))
    for number, item in enumerate(items):
        output.write((b",\n" if number else b"\n") + dumps(item))
    output.write(b"\n]}\n")


def _write_text(result: dict[str, Any], items: Iterable[dict[str, Any]]) -> None:
    click.echo(
        "Scored {scored:,} items, after learning from {learnt_from:,} gold ones."
        " About {expected_corrections:,} need a correction.".format(**result)
    )
    if riskiest := list(islice(items, RISKIEST_SHOWN)):
        click.echo("The riskiest, by question id and with the checks that warn of them:")
    for item in riskiest:
        checks = ", ".join(dict.fromkeys(each["check"] for each in item["findings"]))
        click.echo(f"{item['risk']:5.0%}  {item['question_id']}  {checks}".rstrip())


commands = [check]
