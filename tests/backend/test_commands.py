import json
import os
import stat
import subprocess
import sys

import psutil
import pytest

from tests.builders import (
    changed,
    english,
    features,
    file_of,
    italian,
    scratch,
)
from tests.installation import eventually


def test_answers_are_normalised_shared_undone_and_inflected(vaglio, tmp_path):
    target = [changed(record, answer="Bianca") for record in italian(1, 3)]
    files = ("--source", file_of(english(1, 3)), "--target", file_of(target))
    vaglio("import", "gqa", "--split", "train", *files)
    report = vaglio("normalize", "gqa", "--accept-safe")
    assert (report["rules"], report["safe"]) == (1, 0)
    vaglio("rules", "export", "gqa", tmp_path / "rules.xlsx")
    vaglio("rules", "undo", "gqa", report["change"])
    assert vaglio("rules", "import", "gqa", tmp_path / "rules.xlsx")["added"] == 1

    line = '{"question": "Di che colore sono le tende?", "answer": "bianco"}\r\n'
    lines = file_of(f"\ufeff{line}\n{line}".encode())
    assert vaglio("inflect", "--language", "it", lines) == {"answers": ["bianche", "bianche"]}
    refused = vaglio.command(
        "inflect", file_of(f'{line}{{"question": "Chi?"}}'.encode(), "a.jsonl")
    )
    assert refused.stderr == "Error: a.jsonl: line 2: the answer is missing.\n"


def test_a_failure_is_one_plain_line_and_changes_nothing(vaglio):
    done = vaglio.command(
        "import", "new", "--split", "train", "--source", file_of(b"[{}]"), "--json"
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "Error: questions.json: record 1: question_id is missing.\n"
    assert "There is no project 'new'" in vaglio.command("stats", "new").stderr


@pytest.mark.once
def test_a_model_that_cannot_be_fetched_fails_plainly(vaglio):
    vaglio("import", "gqa", "--split", "train", "--source", file_of(english()))
    vaglio.env |= {"HF_HUB_OFFLINE": "1", "HF_HOME": str(scratch())}
    done = vaglio.command("translate", "gqa")
    assert done.returncode == 1
    assert "Helsinki-NLP/opus-mt-en-it" in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.once
def test_the_home_is_private(unused_vaglio):
    unused_vaglio("user", "add", "boss", "--role", "admin")
    for path in (unused_vaglio.home, unused_vaglio.home / "secret_key"):
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


@pytest.mark.once
def test_settings_roles_members_samples_and_several_training_splits(vaglio):
    vaglio("import", "gqa", "--split", "one", "--target", file_of(italian()))
    vaglio(
        "import",
        "gqa",
        "--split",
        "train2",
        "--target",
        file_of(italian(6, 7)),
        "--features",
        features("p1", "p2", "p3", "p4"),
    )
    assert vaglio("project", "gqa", "--yes", "sì")["yes_word"] == "sì"
    vaglio("user", "add", "ann", "--role", "annotator", "--password-stdin", stdin="a password\n")
    assert vaglio("user", "change", "ann", "--join", "gqa")["projects"] == ["gqa"]
    assert len(vaglio("sample", "gqa", "--split", "one", "--size", 4)["question_ids"]) == 4
    assert (
        "one is a test split" in vaglio.command("train", "gqa", "--train", "train2", "one").stderr
    )
    vaglio("split", "gqa", "one", "--role", "training")
    trained = vaglio("train", "gqa", "--train", "one", "train2", "--seed", 1)
    assert trained["train_items"] + trained["valid_items"] == 12
    assert vaglio("evaluate", "gqa", "--split", "one", "--run", trained["run"])["total"] == 6
    [run] = vaglio("runs", "gqa")["runs"]
    assert (run["id"], run["trained_on"]) == (trained["run"], "one train2")


@pytest.mark.once
def test_help_loads_no_django_and_the_web_process_no_torch(vaglio):
    script = """
import json, sys
import backend.cli
before = "django" in sys.modules
from backend.bootstrap import load_jobs, start_django
start_django(); load_jobs()
import backend.urls
print(json.dumps([before, "torch" in sys.modules]))
"""
    assert json.loads(subprocess.check_output([sys.executable, "-c", script], env=vaglio.env)) == [
        False,
        False,
    ]


def test_a_killed_import_shows_nothing_and_can_be_run_again(vaglio):
    vaglio("import", "gqa", "--split", "train", "--source", file_of(english()))
    arguments = ("import", "gqa", "--split", "train", "--source", file_of(english(9)), "--features")
    pipe = scratch() / "features.tsv"
    os.mkfifo(pipe)
    process = vaglio.start(*arguments, pipe)
    with pipe.open("wb"):  # opens once the import, its questions written, starts to read
        process.kill()
        process.wait()
    assert vaglio("stats", "gqa")["splits"]["train"]["items"] == 6
    assert vaglio(*arguments, features("p1"))["added"]["items"] == 3


def test_the_first_start_prints_a_sign_in_opens_on_the_demo_and_ctrl_c_stops_everything(
    unused_vaglio,
):
    vaglio = unused_vaglio
    server = vaglio.serve("--demo")
    assert len(vaglio.first_password()) > 20
    token = vaglio("user", "token", "admin")["token"]
    assert [(each["name"], each["synthetic"]) for each in vaglio.api(token, "projects/")] == [
        ("demo", True)
    ]
    children = psutil.Process(server.pid).children(recursive=True)
    assert len(children) >= 4
    assert vaglio.stop(server) == 0
    eventually(lambda: not any(map(is_alive, children)))

    vaglio.serve("--demo", "--no-workers")
    assert vaglio.log.read_text().count("password:") == 1
    assert "Traceback" not in vaglio.log.read_text()


def test_a_job_waits_for_a_worker_outlives_its_death_and_does_not_block_other_queues(vaglio):
    vaglio(
        "import",
        "gqa",
        "--split",
        "train",
        "--target",
        file_of(italian(3000)),
        "--features",
        features(*(f"p{n}" for n in range(1001))),
    )
    vaglio.serve("--no-workers")
    token = vaglio("user", "token", "admin")["token"]

    def reaches(job, **wanted):
        address = f"projects/gqa/jobs/{job['id']}/"
        return eventually(lambda: wanted.items() <= vaglio.api(token, address).items())

    training = vaglio.api(token, "projects/gqa/runs/", {"train": ["train"]})
    assert training["lacks_worker"]
    workers = vaglio.start("worker", "train", "data")
    reaches(training, stage="Training")
    for child in psutil.Process(workers.pid).children():
        if "spawn_main" in " ".join(child.cmdline()):
            child.kill()
    reaches(training, attempt=2, stage="Training")
    reaches(vaglio.api(token, "projects/gqa/releases/", {}), state="done")
    vaglio.api(token, f"projects/gqa/jobs/{training['id']}/cancel/", {})
    reaches(training, state="cancelled")
    assert vaglio.api(token, "projects/gqa/runs/") == []


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
