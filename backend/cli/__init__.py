"""The `vaglio` command. Its modules import Django only inside a command, so that help is quick."""

import click

from backend.cli import (
    accounts,
    answers,
    checks,
    experiments,
    exporting,
    fixes,
    importing,
    projects,
    publishing,
    samples,
    servers,
    translation,
)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="vaglio")
def main() -> None:
    """Carry a visual question answering data set into another language."""


for area in (
    servers,
    accounts,
    importing,
    projects,
    translation,
    answers,
    samples,
    checks,
    fixes,
    exporting,
    publishing,
    experiments,
):
    for command in area.commands:
        main.add_command(command)
