import json

import pytest
from click.testing import CliRunner

from backend.cli import main
from tests.builders import save

MUG = ["gqa", "--english", "cup", "--old", "tazza", "--new", "scodella"]


@pytest.fixture
def command(project, monkeypatch):
    """In this process, which is quicker, and so without taking over its signals."""
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("backend.bootstrap.start_django", lambda: None)
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)))


def test_a_fix_is_found_previewed_applied_and_undone(command, project, reviewer):
    assert "No correction has recurred" in command("fixes", "recurring", "gqa").stdout
    save(project, reviewer, "q1", question="Di che colore è la scodella 1?")
    assert "1 of 1" in command("fixes", "recurring", "gqa", "--least", 1).stdout
    assert "+ Di che colore è la scodella 2?" in command("fixes", "preview", *MUG).stdout
    applied = command("fixes", "apply", *MUG, "--except", "q2", "--by", "reviewer", "--json")
    rule = json.loads(applied.stdout)
    assert (rule["author"], rule["exceptions"]) == ("reviewer", ["q2"])
    assert "is undone" in command("fixes", "undo", "gqa", rule["id"]).stdout
    assert "undone" in command("fixes", "history", "gqa").stdout
    again = command("fixes", "undo", "gqa", rule["id"])
    assert (again.exit_code, again.stderr) == (1, f"Error: Rule {rule['id']} is already undone.\n")


def test_the_glossary_is_shown_and_changed(command):
    added = command("glossary", "gqa", "--add", "cup", "tazza", "--avoid", "coppa", "--json")
    assert json.loads(added.stdout)["terms"] == [
        {"english": "cup", "preferred": "tazza", "avoid": ["coppa"]}
    ]
    assert command("glossary", "gqa", "--avoid", "coppa").exit_code == 2
    assert "is empty" in command("glossary", "gqa", "--remove", "cup").stdout
