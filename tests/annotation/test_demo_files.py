import json
from collections import Counter, defaultdict

import numpy as np
import pytest
from PIL import Image, ImageColor

from annotation.demo.files import write_demo
from annotation.demo.words import COLOURS, NOUNS
from annotation.formats.region_tsv import read_regions

SPLITS = ("train", "valid", "test")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    write_demo(folder)
    return folder


def read(demo, name):
    return json.loads((demo / f"{name}.json").read_bytes())


def italian(demo, name):
    return {item["question_id"]: (item["sent"], *item["label"]) for item in read(demo, name)}


def regions(demo):
    with (demo / "features.tsv").open("rb") as file:
        return dict(read_regions(file))


def test_the_demo_is_the_same_every_time(demo, tmp_path):
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}

    write_demo(tmp_path)
    assert contents(tmp_path) == contents(demo)


def test_every_photo_is_in_one_split_and_has_a_picture_features_and_a_scene_graph(demo):
    by_split = [{item["imageId"] for item in read(demo, f"{s}_en").values()} for s in SPLITS]
    photos = sorted(photo for split in by_split for photo in split)
    assert photos == sorted(path.stem for path in (demo / "images").iterdir())
    assert photos == sorted(regions(demo)) == sorted(read(demo, "scene_graphs"))


def test_some_items_are_left_to_translate_and_half_of_the_test_to_review(demo):
    missing = [read(demo, f"{s}_en").keys() - italian(demo, f"{s}_it").keys() for s in SPLITS]
    assert [len(ids) for ids in missing] == [40, 0, 0]
    gold, silver = italian(demo, "test_gold"), italian(demo, "test_it")
    assert gold.keys() < silver.keys()
    assert len(gold) == len(silver) // 2


def test_about_a_tenth_of_silver_has_slips_and_few_are_in_answers(demo):
    gold, silver = italian(demo, "test_gold"), italian(demo, "test_it")
    assert 0.07 < np.mean([silver[key] != gold[key] for key in gold]) < 0.15
    assert 0 < np.mean([silver[key][1] != gold[key][1] for key in gold]) < 0.04


@pytest.mark.parametrize(
    ("correct", "slip"),
    [
        (("Di che colore è la tazza?", "rossa"), ("Di che colore è la tazza?", "rosso")),
        (("Di che colore è la palla?", "blu"), ("Di che colore è il ballo?", "blu")),
        (("C'è un libro in questa stanza?", "si"), ("C'è un book in questa stanza?", "si")),
        (("Che cosa c'è sulla mensola?", "libro"), ("Che cos'è la mensola sopra?", "libro")),
    ],
    ids=["left masculine", "wrong sense", "left in English", "garbled relation"],
)
def test_silver_shows_each_kind_of_slip_and_gold_does_not(demo, correct, slip):
    silver = Counter(italian(demo, "train_it").values())
    assert silver[correct] > silver[slip] > 0
    assert slip not in italian(demo, "test_gold").values()


def test_annotations_point_at_the_objects_that_the_words_name(demo):
    graphs, checked = read(demo, "scene_graphs"), 0
    for item in read(demo, "test_en").values():
        for field in ("question", "answer"):
            for position, object_id in item["annotations"][field].items():
                word = item[field].rstrip("?").split()[int(position)]
                assert graphs[item["imageId"]]["objects"][object_id]["name"] == word
                checked += 1
    assert checked > 500


def test_answers_agree_with_the_scene_graphs(demo):
    graphs = read(demo, "scene_graphs")
    for item in read(demo, "test_en").values():
        objects = graphs[item["imageId"]]["objects"]
        words, answer = item["question"].rstrip("?").split(), item["answer"]
        named = [objects[key] for key in item["annotations"]["question"].values()]
        found = [objects[key] for key in item["annotations"]["answer"].values()]
        match item["types"]["detailed"]:
            case "directWhich" | "chooseAttr":
                assert [answer] == named[0]["attributes"]
            case "categoryAttr":
                assert words[-1:] == found[0]["attributes"]
            case "verifyAttr":
                assert (answer == "yes") == (words[-1:] == named[0]["attributes"])
            case "exist":
                assert (answer == "yes") == any(o["name"] in words for o in objects.values())
            case "positionQuery":
                assert (answer == "left") == (named[0]["x"] < 320)
            case "relChooser":
                assert (answer == "left") == (named[0]["x"] < named[1]["x"])
            case _:
                (target,) = item["annotations"]["question"].values()
                assert any(
                    r["object"] == target and r["name"] in item["question"]
                    for r in found[0]["relations"]
                )


def test_things_are_drawn_in_their_boxes_in_their_colours(demo):
    names = {noun.english for noun in NOUNS}
    paints = {colour.english: np.array(ImageColor.getrgb(colour.paint)) for colour in COLOURS}
    for image_id, graph in list(read(demo, "scene_graphs").items())[:30]:
        photo = np.asarray(Image.open(demo / "images" / f"{image_id}.jpg"))
        assert photo.shape == (graph["height"], graph["width"], 3)
        for thing in (each for each in graph["objects"].values() if each["name"] in names):
            pixel = photo[thing["y"] + thing["h"] * 9 // 20, thing["x"] + thing["w"] // 2]
            nearest = min(paints, key=lambda name: np.abs(paints[name] - pixel).sum())
            assert [nearest] == thing["attributes"]


def test_remembering_the_commonest_answer_to_each_question_scores_badly(demo):
    seen = defaultdict(Counter)
    for item in read(demo, "train_en").values():
        seen[item["question"]][item["answer"]] += 1
    guesses = {question: answers.most_common(1)[0][0] for question, answers in seen.items()}
    test = read(demo, "test_en").values()
    assert np.mean([guesses.get(item["question"]) == item["answer"] for item in test]) < 0.45
