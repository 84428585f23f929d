"""The manual's `vaglio` commands, and a process that runs a page of them on tiny models."""

import os
import re
import shlex
from dataclasses import replace
from typing import NamedTuple

from click.testing import CliRunner

from annotation.evaluation.recipes import RECIPES
from backend.cli import main

# Imported once, by the process from which those of the pages are forked.
PRELOADED = ["torch._dynamo", "transformers.models.marian.modeling_marian", "ctranslate2"]


class Command(NamedTuple):
    arguments: list[str]
    plain: bool  # nothing comes before it: no Docker, and no other home


def commands_in(text):
    blocks = "".join(re.findall(r"^ *```(?:sh|bash)\n(.*?)```", text, re.S | re.M))
    for line in re.split(r"\n|&&", blocks.replace("\\\n", " ")):
        words = [word.removeprefix(".venv/bin/") for word in shlex.split(line, comments=True)]
        if "vaglio" in words[:-1] and re.match(r"vaglio$|docker$|[A-Z_]+=", words[0]):
            start = words.index("vaglio")
            yield Command(words[start + 1 :], start == 0)


def parse(arguments):
    """Raises what the command would, for an unknown option or a value of the wrong kind."""
    command, rest = main, list(arguments)
    while hasattr(command, "commands") and not rest[0].startswith("-"):
        command = command.commands[rest.pop(0)]
    if not {"--help", "--version"} & set(rest):
        command.make_context("vaglio", rest)


def run_commands(folder, commands):
    """In a process of its own, as Django has one home. Returns the first failure, if any."""
    os.chdir(folder)
    os.environ.pop("DJANGO_SETTINGS_MODULE", None)
    os.environ |= {"VAGLIO_HOME": "home", "DATABASE_URL": "", "REDIS_URL": ""}
    tiny = replace(RECIPES["small"], width=16, feed_forward_width=16, max_epochs=1)
    RECIPES.update({name: replace(tiny, english=each.english) for name, each in RECIPES.items()})
    for arguments in commands:
        done = CliRunner().invoke(main, arguments)
        if done.exit_code:
            return f"vaglio {shlex.join(arguments)}\n{done.output}{done.exception!r}"
    return None
