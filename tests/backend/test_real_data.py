"""The commands, on GQA and GQA-it as they were published."""

import json
from operator import itemgetter

import pytest
from sacrebleu import corpus_chrf

from tests import needs
from tests.installation import installed

by_id = itemgetter("question_id")


@pytest.fixture(scope="module")
def gqa(tmp_path_factory):
    data = needs.real_data()
    with installed(tmp_path_factory.mktemp("real") / "home") as vaglio:
        vaglio(
            *("import", "gqa", "--split", "testdev", "--source", data / "en/testdev.json.gz"),
            *("--target", data / "it/testdev.json.gz", "--gold", data / "it/testdev_gold.json.gz"),
            *(
                "--images",
                data / "images",
                "--scene-graphs",
                data / "scene_graphs/valid_part.json.gz",
            ),
        )
        yield vaglio


def test_stats_give_the_known_values(gqa):
    known = {
        "items": 12578,
        "images": 398,
        "images_missing": 0,
        "validated": 2000,
        "revisions": 2000,
        "source_answers": 722,
        "target_answers": 790,
    }
    assert known.items() <= gqa("stats", "gqa")["splits"]["testdev"].items()


def test_the_clusters_and_collisions_are_the_known_ones(gqa):
    report = gqa("normalize", "gqa")
    assert report["answer_types"] == {"english": 722, "translated": 790, "normalised": 790}
    assert (report["clusters"]["open"], report["clusters"]["several"]) == (467, 97)
    assert report["collisions"] == 43


def test_scores_give_the_known_values(gqa):
    majority = gqa("evaluate", "gqa", "--split", "testdev", "--baseline", "majority")
    assert (majority["correct"], majority["total"]) == (371, 2000)
    for system, known in [("uc2", 0.5552), ("llava-v1.5-13b", 0.6331)]:
        predictions = needs.real_data() / f"predictions/{system}.json.gz"
        score = gqa(
            "evaluate",
            "gqa",
            "--split",
            "testdev",
            "--predictions",
            predictions,
            "--against",
            "source",
        )
        assert (round(score["accuracy"], 4), score["total"]) == (known, 12578)
        assert score["interval"][0] < known < score["interval"][1]


def test_gold_comes_back_unchanged_and_the_export_imports_as_itself(gqa, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    gqa("export", "gqa", "--out", first)
    gold = json.loads((first / "testdev_gold.json").read_bytes())
    assert gold == sorted(needs.real_json("it/testdev_gold.json.gz"), key=by_id)

    gqa(
        "import",
        "copy",
        "--split",
        "testdev",
        "--target",
        first / "testdev.json",
        "--gold",
        first / "testdev_gold.json",
    )
    gqa("export", "copy", "--out", second)
    for name in (
        "testdev.json",
        "testdev_gold.json",
        "trainval_ans2label.json",
        "trainval_label2ans.json",
    ):
        assert (first / name).read_bytes() == (second / name).read_bytes()


def test_validation_ids_keep_their_zeros(gqa, tmp_path):
    data = needs.real_data()
    gqa(
        "import",
        "zeros",
        "--split",
        "valid",
        "--target",
        data / "it/valid.json.gz",
        "--source",
        data / "en/valid_official_part.json.gz",
    )
    gqa("export", "zeros", "--out", tmp_path)
    assert json.loads((tmp_path / "valid.json").read_bytes()) == sorted(
        needs.real_json("it/valid.json.gz"), key=by_id
    )


@pytest.mark.once
def test_real_weights_translate_into_german(gqa, tmp_path):
    model = needs.hub_model("google-t5/t5-small")
    english = dict(list(needs.real_json("xgqa/en.json.gz").items())[:40])
    (tmp_path / "en.json").write_text(json.dumps(english))
    gqa(
        "import",
        "german",
        "--split",
        "testdev",
        "--language",
        "de",
        "--source",
        tmp_path / "en.json",
    )
    gqa("translate", "german", "--model", model, "--prefix", "translate English to German: ")
    gqa("export", "german", "--out", tmp_path)

    records, human = (
        json.loads((tmp_path / "testdev.json").read_bytes()),
        needs.real_json("xgqa/de.json.gz"),
    )
    references = [human[by_id(record)]["question"] for record in records]
    assert len(records) >= 38
    assert corpus_chrf([record["sent"] for record in records], [references]).score > 55
    assert {"ja", "nein"} <= {answer for record in records for answer in record["label"]}
