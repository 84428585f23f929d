"""What the commands say to someone who is new to them."""

import click
import pytest
from click.testing import CliRunner

from backend.cli import main
from tests.builders import english, file_of, italian


def groups_and_commands(command=main):
    yield command
    for each in getattr(command, "commands", {}).values():
        yield from groups_and_commands(each)


def test_help_lists_every_command_uncut_and_explains_every_option():
    for command in groups_and_commands():
        if isinstance(command, click.Group):
            text = CliRunner().invoke(command, ["--help"], terminal_width=80).output
            assert all(f"\n  {name} " in text for name in command.commands)
            assert "...\n" not in text.partition("Options:")[2], text
        options = [each for each in command.params if isinstance(each, click.Option)]
        assert [each.name for each in options if not each.help] == [], command.name


@pytest.mark.once
def test_the_commands_say_what_there_is_and_what_is_missing(vaglio, tmp_path):
    def said(*arguments):
        done = vaglio.command(*arguments)
        return done.stdout + done.stderr

    job = vaglio("import", "gqa", "--split", "testdev", "--source", file_of(english()))["job"]
    assert f"no project 'gqq' in {vaglio.home}. Its projects: gqa." in said("stats", "gqq")
    assert said("projects") == f"gqa (it): testdev\nThe home is {vaglio.home}\n"
    assert [(each["id"], each["state"]) for each in vaglio("jobs", "gqa")["jobs"]] == [
        (job, "done")
    ]
    assert "Left out 6 with no translation." in said("export", "gqa", "--out", tmp_path / "out")

    records = [each | {"label": {"si": 1.0}} for each in italian()]
    vaglio("import", "gqa", "--split", "testdev", "--target", file_of(records))
    answers = file_of(
        [{"questionId": each["question_id"], "prediction": "yes"} for each in records]
    )
    score = ("evaluate", "gqa", "--split", "testdev", "--predictions", answers)
    assert "answers are in English" in said(*score)
    assert "answers are in English" not in said(*score, "--against", "source")
    table = said("results", "gqa", "--split", "testdev")
    assert "questions.json against source" in table
    assert max(map(len, table.splitlines())) <= 104
