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

STAGES = {
    "Import": importing.commands,
    "Translate": translation.commands,
    "Normalise and review": answers.commands + samples.commands + checks.commands + fixes.commands,
    "Publish": exporting.commands + publishing.commands,
    "Train and score": experiments.commands,
    "Administer": servers.commands + accounts.commands + projects.commands,
}


class ByStage(click.Group):
    """Lists the commands in the order of the work."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for stage, commands in STAGES.items():
            rows = [(f"{each.name:{width}}", each.get_short_help_str(200)) for each in commands]
            with formatter.section(stage):
                formatter.write_dl(rows)


@click.group(
    cls=ByStage,
    commands=[command for commands in STAGES.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="vaglio")
def main() -> None:
    """Carry a visual question answering data set into another language.

    Try `vaglio serve --demo`, or begin with `vaglio import`. The commands need no server, and
    keep their data in the folder that VAGLIO_HOME names, or else in your user data folder.
    """
