import json

from click.testing import CliRunner

from backend.cli import main
from tests.builders import load, save
from tests.translation_worker.test_tasks import OLD, SOURCE, TARGET
from tests.translation_worker.tiny_marian import shared_folder


def vaglio(*arguments, fails=False):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == fails, done.output
    return done.stderr if fails else done.stdout


def test_another_translation_is_proposed_shown_and_adopted(empty_project):
    load(empty_project, source=SOURCE, target=[OLD[0], *TARGET[1:]])
    made = vaglio("translate", "gqa", "--again", "--model", shared_folder())
    assert "would change 1 of 12 items" in made
    assert f"- Vecchia? | mouse\n+ {TARGET[0]['sent']} | mouse" in vaglio("proposal", "gqa")
    assert "not both" in vaglio("proposal", "gqa", "--adopt", "--discard", fails=True)
    assert "Adopted" in vaglio("proposal", "gqa", "--adopt")
    assert "No translation waits" in vaglio("proposal", "gqa", fails=True)
    assert "no tuned model" in vaglio("choose", "gqa", "tuned-1", fails=True)


def test_an_audit_is_drawn_and_scored(empty_project, ann):
    load(empty_project, "train", target=TARGET[:6])
    load(empty_project, "test", target=TARGET[6:])
    assert "no random sample yet" in vaglio("quality", "gqa")
    drawn = json.loads(vaglio("audit", "gqa", "--size", 4, "--json"))
    assert drawn["splits"] == {"train": 2, "test": 2}
    save(empty_project, ann, drawn["question_ids"][0])
    printed = vaglio("quality", "gqa", "--sample", f"audit-{drawn['audit']}")
    for expected in ("Provisional, from: 1 of train", "100.00", "3 not validated yet", "0.82"):
        assert expected in printed
