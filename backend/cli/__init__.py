"""The `vaglio` command. Its modules import Django only inside a command, so that help is quick."""

import click

from backend.cli import accounts, answers, checks, data, experiments, fixes, servers, translation


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="vaglio")
def main() -> None:
    """Carry a visual question answering data set into another language."""


for command in (
    servers.serve,
    servers.worker,
    accounts.user,
    data.import_,
    data.undo,
    data.project_settings,
    data.split_role,
    *translation.commands,
    answers.normalize,
    answers.rules,
    answers.inflect,
    data.sample,
    *checks.commands,
    *fixes.commands,
    data.export,
    data.stats,
    *experiments.commands,
):
    main.add_command(command)
