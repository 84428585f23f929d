import pytest

from annotation.measures.counts import answer_vocabulary
from annotation.review import pace
from annotation.review.boxes import Box, mentioned, named_boxes
from annotation.review.browsing import find_items
from annotation.storage.texts import texts_of
from tests import needs
from tests.builders import (
    changed,
    english,
    features,
    italian,
    load,
    save,
    text_of,
)

OFFICIAL = {"imageId": "p1", "question": "What color is cup 1?", "answer": "black"}


@pytest.fixture
def worked_on(project, ann, bob):
    load(project, "train", source=english(1, 7))
    load(project, source={"q1": OFFICIAL | {"types": {"structural": "query"}}})
    save(
        project,
        ann,
        "q1",
        question="Perché l\u2019Ombrello è 100% lì?",
        answer="Più scura",
        seconds=4,
    )
    save(project, bob, "q2", verdict="flag", reason="photo", seconds=2)
    save(project, bob, "q3", seconds=3000)
    return project


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"search": "PERCHE l'ombrello"}, "1"),
        ({"search": "È LA TAZZA 2"}, "2"),
        ({"search": "cup scura"}, "1"),
        ({"search": "%"}, "1"),
        ({"search": "p2"}, "456"),
        ({"answer": "piu SCURA"}, "1"),
        ({"answer": "scura"}, ""),
        ({"answer": "black", "split": "testdev"}, "14"),
        ({"state": "gold"}, "13"),
        ({"state": "silver"}, "456"),
        ({"state": "untranslated"}, "7"),
        ({"type": "query"}, "1"),
        ({"person": "bob"}, "23"),
        ({"flag": "photo"}, "2"),
        ({"flag": "english"}, ""),
        ({"flag": "any"}, "2"),
    ],
)
def test_search_ignores_case_and_accents_and_filters_narrow_it(worked_on, filters, found):
    texts = texts_of(find_items(worked_on, **filters))
    assert sorted(text.question_id for text in texts) == [f"q{n}" for n in found]


def test_progress_pace_and_edit_rate(worked_on, bob):
    save(worked_on, bob, "q4", answer="cercata", route="search")
    assert pace.queue_tally(worked_on) == (7, 3, 1, 0, 0)
    assert pace.seconds_per_item(worked_on) == 3
    load(worked_on, target=[changed(italian()[2], answer="ritradotta")])
    assert pace.edit_rate(worked_on) == 0.5
    assert list(pace.saves_by_day(worked_on).values())[-1] == 4


def test_the_edit_rate_of_the_published_gold_is_the_known_one(empty_project):
    data = needs.real_data()
    load(empty_project, target=data / "it/testdev.json.gz", gold=data / "it/testdev_gold.json.gz")
    assert pace.edit_rate(empty_project) == pytest.approx(269 / 2000)


def test_the_vocabulary_holds_machine_and_typed_answers_and_follows_imports(worked_on):
    assert answer_vocabulary(worked_on) == ["bianco", "nero", "rosso", "Più scura"]
    load(worked_on, "train", target=[changed(italian(1, 7)[0], answer="rosso")])
    assert answer_vocabulary(worked_on)[0] == "rosso"


def test_names_match_whole_words_in_either_number_and_repeats_are_dropped():
    names = ["man", "knife", "fire truck", "tv,television", "woman"]
    boxes = [Box(name, 0, 0, 1, 1) for name in names] + [Box("woman", 0, 0, 0.9, 0.9)]
    found = mentioned("Are the women's knives on the fire truck or the television?", boxes)
    assert [box.name for box in found] == ["knife", "fire truck", "tv", "woman"]


def test_boxes_come_from_the_scene_graph_or_else_from_the_detector(project):
    objects = {
        "7": {"name": "mug", "x": 10, "y": 5, "w": 20, "h": 10},
        "8": {"name": "cup", "x": 0, "y": 0, "w": 50, "h": 50},
    }
    tsv = features("p1", "p2")
    tsv.with_name("objects_vocab.txt").write_text("table\ncups\n")
    load(
        project,
        source={"q1": OFFICIAL | {"annotations": {"question": {"3": "7"}}}},
        scene_graphs={"p1": {"width": 100, "height": 50, "objects": objects}},
        features=tsv,
    )
    assert named_boxes(project, [text_of(project, each) for each in ("q1", "q2", "q4")]) == [
        [Box("mug", 0.1, 0.1, 0.3, 0.3)],
        [Box("cup", 0, 0, 0.5, 1)],
        [Box("cups", 0.5, 0.25, 1, 1)],
    ]
