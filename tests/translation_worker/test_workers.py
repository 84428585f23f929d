import json
import os
import signal
import subprocess
import sys

from tests.builders import file_of
from tests.installation import eventually
from tests.needs import ROOT
from tests.translation_worker.test_tasks import SOURCE, TARGET
from tests.translation_worker.tiny_marian import shared_folder


def test_two_workers_share_a_split_are_killed_and_translate_nothing_twice(vaglio, tmp_path):
    vaglio("import", "gqa", "--split", "test", "--source", file_of(SOURCE))
    vaglio.serve("--no-workers")
    token = vaglio("user", "token", "admin")["token"]
    job = vaglio.api(token, "projects/gqa/translations/", {"model": str(shared_folder())})
    worker = [sys.executable, "-m", "tests.translation_worker.watched_worker", tmp_path]
    vaglio.processes += [subprocess.Popen(worker, env=vaglio.env, cwd=ROOT) for _ in range(2)]

    # Each has stored one chunk, and holds another that it has translated but not stored.
    eventually(lambda: len(list(tmp_path.glob("*.waiting"))) == 2)
    for waiting in list(tmp_path.glob("*.waiting")):
        os.kill(int(waiting.stem), signal.SIGKILL)
    (tmp_path / "gate").touch()

    def finished():
        [found] = [
            each
            for each in vaglio.api(token, "projects/gqa/jobs/")["results"]
            if each["kind"] != "import"
        ]
        return found["finished_at"] and found

    done = eventually(finished)
    assert (done["id"], done["state"], done["attempt"]) == (job["id"], "done", 2)
    assert done["result"]["translated"] == len(SOURCE)
    asked = (tmp_path / "asked").read_text().splitlines()
    assert len(SOURCE) <= len(asked) == len(set(asked))
    vaglio("export", "gqa", "--out", tmp_path / "out")
    assert json.loads((tmp_path / "out/test.json").read_bytes()) == TARGET
