"""The manual's commands. Each `vaglio` line of a `sh` block is parsed, and run where it can be."""

import multiprocessing
import re
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import click
import pytest

from tests.backend import manual
from tests.backend.stand_ins import MODELS, SET_UP, write_stand_ins
from tests.needs import ROOT

PAGES = {
    path.name: list(manual.commands_in(path.read_text("utf-8")))
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
FROM_AN_EMPTY_HOME = ("README.md", "reproducing.md")


def can_run(command):
    """Servers never end, and have tests of their own. Other models would be downloaded."""
    words = command.arguments
    downloads = "--model" in words and words[words.index("--model") + 1] not in MODELS
    return command.plain and words[0] not in ("serve", "worker") and not downloads


@pytest.mark.parametrize("page", [page for page in PAGES if PAGES[page]])
def test_every_command_has_the_options_that_the_page_gives_it(page):
    for command in PAGES[page]:
        manual.parse(command.arguments)


def test_a_wrong_option_would_be_noticed_behind_docker_and_on_a_continued_line():
    [command] = manual.commands_in("```sh\ndocker exec web vaglio stats gqa \\\n --al # x\n```")
    assert command == (["stats", "gqa", "--al"], False)
    with pytest.raises(click.NoSuchOption):
        manual.parse(command.arguments)


def test_every_link_leads_to_a_file_and_to_one_of_its_headings():
    def prose(path):
        return re.sub(r"```.*?```", "", path.read_text("utf-8"), flags=re.S)

    def anchors(path):
        headings = re.findall(r"^#+ (.*)", prose(path), re.M)
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
            target = page.parent / name if name else page
            assert target.exists(), (page.name, name)
            assert not anchor or anchor in anchors(target), (page.name, name, anchor)


@pytest.mark.slow
def test_each_page_runs_from_top_to_bottom(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(manual.PRELOADED)
    files, project = tmp_path / "files", tmp_path / "project"
    write_stand_ins(files)

    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as processes:

        def failure(start, folder, commands):
            shutil.copytree(start, folder)
            return processes.submit(manual.run_commands, folder, commands).result()

        assert failure(files, project, SET_UP) is None
        failures = []
        for page, commands in PAGES.items():
            start = files if page in FROM_AN_EMPTY_HOME else project
            runnable = [each.arguments for each in commands if can_run(each)]
            if runnable and (found := failure(start, tmp_path / page, runnable)):
                failures.append(f"{page}: {found}")
    assert not failures, "\n\n".join(failures)


@pytest.mark.once
def test_the_api_example_runs(vaglio):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.S)
    vaglio.serve("--demo")
    access = {"VAGLIO_URL": vaglio.url, "VAGLIO_TOKEN": vaglio("user", "token", "admin")["token"]}
    printed = subprocess.check_output([sys.executable, "-c", example], env=access, text=True)
    score = vaglio("evaluate", "demo", "--split", "test", "--baseline", "majority")
    assert printed == f"{score['correct']} of {score['total']}\n"
