import hashlib
import io
import json
import threading
import zipfile

from django.db import connection

from annotation.administration.projects import set_split_role
from annotation.formats.release import read_items
from annotation.publishing.items import ItemWriter
from tests.builders import (
    answers,
    changed,
    english,
    exported,
    italian,
    load,
    release,
    save,
)


def test_each_file_holds_the_text_that_it_should(project, ann):
    load(project, "train", source=english(3, 7), target=italian(2, 7))
    save(project, ann, "q1", question="Che colore ha?", answer="Sì")
    save(project, ann, "q7", answer="Sì")

    assert exported(project, "testdev.json") == [
        changed(italian()[0], "Che colore ha?", "Sì"),
        *italian()[1:],
    ]
    assert answers(exported(project, "train.json")) == {"q7": "si", "q8": "rosso"}
    assert answers(exported(project, "train_gold.json")) == {"q7": "Sì"}
    assert exported(project, "trainval_label2ans.json") == ["rosso", "si"]
    assert exported(project, "trainval_ans2label.json") == {"rosso": 0, "si": 1}
    assert next(read_items(release(project).folder, ["train"])) == {
        "split": "train",
        "question_id": "q7",
        "image_id": "p3",
        "type": None,
        "state": "gold",
        "source": {"question": "What color is cup 7?", "answer": "black"},
        "machine": {
            "question": "Di che colore è la tazza 7?",
            "answer": "nero",
            "origin": "import",
            "method": "imported",
        },
        "normalised": {"question": "Di che colore è la tazza 7?", "answer": "nero"},
        "gold": {"question": "Di che colore è la tazza 7?", "answer": "Sì"},
        "canonical": "si",
        "chosen_by": "queue",
    }


def test_files_are_readable_and_match_their_hashes(project):
    cut = release(project)
    assert "è la tazza" in (cut.folder / "testdev.json").read_text(encoding="utf-8")
    assert json.loads((cut.folder / "manifest.json").read_bytes()) == cut.manifest
    assert sorted(path.name for path in cut.folder.iterdir()) == cut.file_names
    for name, described in cut.manifest["files"].items():
        assert hashlib.sha256((cut.folder / name).read_bytes()).hexdigest() == described["sha256"]


def test_a_release_is_cut_only_when_the_data_has_changed(project, ann):
    first = release(project)
    assert release(project) == first
    save(project, ann, "q1")
    second = release(project)
    set_split_role(project.splits.get(), "training")
    assert len({first, second, release(project)}) == 3
    assert json.loads((first.folder / "testdev_gold.json").read_bytes()) == []


def test_a_release_is_one_snapshot_and_keeps_no_save_waiting(project, ann, monkeypatch):
    load(project, "train", target=italian(3, 7))
    write_split = ItemWriter.write_split

    def save_elsewhere():
        save(project, ann, "q7", answer="tardi")
        connection.close()

    def save_in_between(writer, split, lines):
        if split.name == "train":
            saver = threading.Thread(target=save_elsewhere)
            saver.start()
            saver.join()
        return write_split(writer, split, lines)

    with monkeypatch.context() as patch:
        patch.setattr(ItemWriter, "write_split", save_in_between)
        assert exported(project, "train_gold.json") == []
    assert answers(exported(project, "train_gold.json")) == {"q7": "tardi"}


def test_unresolved_items_are_not_gold_and_excluded_ones_are_listed(project, ann, reviewer):
    save(project, ann, "q1", answer="boh", verdict="flag", reason="photo")
    save(project, reviewer, "q2", verdict="exclude", comment="No cup in sight")
    assert exported(project, "testdev_gold.json") == []
    assert exported(project, "testdev.json") == italian()[:1] + italian()[2:]
    counts = release(project).manifest["splits"]["testdev"]
    assert (counts["unresolved"], counts["exclusions"]) == (1, {"q2": "No cup in sight"})


def test_the_zip_holds_the_files_and_has_no_dates(project, reviewer, client_of):
    cut = release(project)
    response = client_of(reviewer).get(
        f"/api/projects/gqa/releases/{cut.pk}/zip/", headers={"Accept": "application/zip"}
    )
    with zipfile.ZipFile(io.BytesIO(b"".join(response))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            path.name: path.read_bytes() for path in cut.folder.iterdir()
        }
        assert {member.date_time for member in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
