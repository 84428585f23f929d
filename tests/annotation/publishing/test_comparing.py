import io
import json

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.administration.projects import set_split_role
from annotation.answers.rules import set_rule
from annotation.formats.release_changes import ROW, read_changes, write_index
from annotation.formats.release_lookup import find_items
from annotation.jobs.running import run_delivered
from annotation.language.senses import Rule
from annotation.progress import Progress
from annotation.publishing.comparing import get_comparison
from tests.builders import english, italian, load, release, save

SPLITS = ["a", "a-b", "b"]
KEYS = st.tuples(st.sampled_from(SPLITS), st.text('0a"\\è￮😀', min_size=1, max_size=2))
RELEASES = st.dictionaries(KEYS, st.sampled_from(["si", "no", "x" * 3000]))


def write_items(folder, answers):
    """In the databases' bytewise order."""
    items = {
        key: {"split": key[0], "question_id": key[1], "state": "silver", "canonical": answer}
        | {"normalised": {"question": "?", "answer": answer}}
        | dict.fromkeys(["source", "machine", "gold"])
        for key, answer in sorted(answers.items(), key=lambda each: [*map(str.encode, each[0])])
    }
    folder.mkdir(exist_ok=True)
    (folder / "items.jsonl").write_bytes(b"".join(orjson.dumps(i) + b"\n" for i in items.values()))
    return items


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("releases")


@given(RELEASES, RELEASES, RELEASES)
def test_the_merge_finds_exactly_the_items_that_differ(folder, shared, only_old, only_new):
    old = write_items(folder / "old", shared | only_old)
    new = write_items(folder / "new", shared | only_new)
    paths = folder / "old/items.jsonl", folder / "new/items.jsonl"
    write_index(*paths, SPLITS, index := io.BytesIO(), Progress())
    changes = list(read_changes(*paths, np.frombuffer(index.getvalue(), ROW)))
    pairs = [(old.get(key), new.get(key)) for key in sorted(old | new)]
    assert [(each.old, each.new) for each in changes] == [(a, b) for a, b in pairs if a != b]
    for kinds, was, now in changes:
        assert kinds == (["answer", "label"] if was and now else ["removed" if was else "added"])


@given(RELEASES, st.lists(KEYS))
def test_bisection_finds_what_reading_everything_would(folder, answers, others):
    items = write_items(folder, answers)
    keys = [*list(items)[::2], *others]
    assert find_items(folder, keys) == {key: items[key] for key in keys if key in items}


@pytest.fixture
def pair(project, ann):
    old = release(project)
    load(project, "train", source=english(1, 7), target=italian(1, 7))
    save(project, ann, "q1", question="Che colore ha?")
    save(project, ann, "q2")
    set_rule(project, ann, "white", Rule("candido"))
    set_split_role(project.splits.get(name="testdev"), "validation")
    return {"old": old.pk, "new": release(project).pk}


def test_changes_are_counted_by_kind_and_downloaded(pair, reviewer, client_of):
    client, address = client_of(reviewer), "/api/projects/gqa/releases/comparison/"
    splits = client.get(address, pair).json()["splits"]
    counts = {name: {k: n for k, n in each["kinds"].items() if n} for name, each in splits.items()}
    assert counts == {
        "testdev": {"question": 1, "answer": 2, "label": 2, "state": 2},
        "train": {"added": 1},
    }
    assert (splits["testdev"]["changed"], splits["testdev"]["roles"]) == (4, ["test", "validation"])

    def download(**query):
        lines = b"".join(client.get(f"{address}changes/", pair | query)).splitlines()
        return [json.loads(line)["new"]["question_id"] for line in lines]

    assert download() == ["q1", "q2", "q3", "q6", "q7"]
    assert download(split="testdev", kind="answer") == ["q3", "q6"]
    assert download(split="train") == ["q7"]
    for wrong in ({"split": "x"}, {"kind": "x"}, {"old": pair["new"]}, {"old": 10**30}):
        assert client.get(f"{address}changes/", pair | wrong).status_code == 400


def test_large_releases_are_compared_by_a_job_and_only_once(
    pair, project, reviewer, client_of, monkeypatch
):
    monkeypatch.setattr("annotation.publishing.comparing.AT_ONCE_BYTES", 0)
    client, address = client_of(reviewer), "/api/projects/gqa/releases/comparison/"
    page = address.removeprefix("/api")
    assert "a job must compare them" in client.get(address, pair).json()["detail"]
    assert b"Not compared yet" in client.get(page, pair).content
    job = client.post(address, pair).json()["id"]
    assert b"No worker is running" in client.get(page, pair).content
    run_delivered(job)
    monkeypatch.delattr("annotation.publishing.comparing.write_index")
    assert client.get(address, pair).json() == project.jobs.get(pk=job).result
    assert b"5 items differ" in client.get(page, pair).content
    assert b"5 items differ" in client.get(page, pair | {"kind": "removed", "page": 9}).content
    assert get_comparison(project, pair["new"], pair["old"]).needs_job
