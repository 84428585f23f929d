from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.errors import Refused
from annotation.evaluation import analyses
from annotation.evaluation.experiments import order_evaluation
from annotation.evaluation.metrics import Outcome
from annotation.evaluation.suggestions import Class, Suggester
from annotation.evaluation.tainted import seen_by
from annotation.language.answers import answer_forms
from annotation.models import Lease, Score
from tests.builders import english, file_of, italian, load, run, save

# English, the machine's answer and gold's
ITEMS = [
    ("white", "bianco", "bianca"),
    ("black", "nero", "nero"),
    ("left", "sinistra", "sinistra"),
    ("right", "corretto", "destra"),
    ("sofa", "divano", "divano"),
    ("sofa", "sofà", "sofà"),
    ("table", "tavolo", "tavolo"),
    ("coffee table", "tavolino", "tavolino"),
    ("yes", "si", "si"),
    ("no", "no", "no"),
]


@pytest.fixture
def score(empty_project):
    """Thirty items, to all of which the answer was `verde`."""
    load(empty_project, source=english(30), target=italian(30))
    guesses = file_of({f"q{n}": "verde" for n in range(1, 31)})
    run(order_evaluation(empty_project, "testdev", predictions=guesses))
    return Score.objects.get()


@pytest.fixture
def analysis(score):
    return analyses.draw_analysis(score)


def drawn(analysis):
    return [mistake.question_id for mistake in analysis.mistakes.all()]


def mistakes_of(analysis):
    return f"/api/projects/gqa/analyses/{analysis.pk}/mistakes/"


@pytest.mark.parametrize(
    ("row", "given", "expected"),
    [
        (0, "bianco", Class.INFLECTION),
        (0, "nero", Class.ATTRIBUTE),
        (2, "destra", Class.RELATION),
        (3, "corretto", Class.TRANSLATION),
        (4, "sofà", Class.SYNONYM),
        (7, "tavolo", Class.SYNONYM),
        (4, "tavolo", None),
        (8, "no", None),
        (1, "mai visto", None),
        (1, None, None),
    ],
)
def test_a_class_is_suggested_only_where_the_texts_show_it(row, given, expected):
    items = [
        dict(zip(("source", "machine", "gold"), ({"answer": a} for a in answers), strict=True))
        | {"question_id": str(n), "normalised": None, "canonical": answers[2]}
        for n, answers in enumerate(ITEMS)
    ]
    suggest = Suggester(items, answer_forms("it", "si", "no"), in_english=False)
    assert suggest(Outcome(str(row), "p", "Com'è la tazza?", ITEMS[row][2], given))[0] == expected


def test_the_seed_decides_the_tenth_and_drawing_again_changes_nothing(score, analysis):
    ids = drawn(analysis)
    assert (analysis.size, len(ids)) == (3, 3)
    assert analyses.draw_analysis(score) == analysis
    assert drawn(analysis) == ids != drawn(analyses.draw_analysis(score, 1))
    analysis.delete()
    assert drawn(analyses.draw_analysis(score)) == ids


def test_shares_count_what_people_chose_and_pairs_count_every_item(analysis, client_of, reviewer):
    for question_id, key in zip(drawn(analysis), (1, 1, 6), strict=True):
        body = {"question_id": question_id, "key": key}
        assert client_of(reviewer).post(mistakes_of(analysis), body).status_code == 204
    found = client_of(reviewer).get(f"/api/projects/gqa/analyses/{analysis.pk}/").json()
    assert [each["share"] for each in found["shares"]] == pytest.approx([2 / 3, 0, 0, 0, 0, 1 / 3])
    first = {"expected": "bianco", "given": "verde", "items": 10, "english": "white"}
    assert found["confusions"][0] == first


def test_classes_can_be_edited_but_nobody_s_choice_is_lost(score, analysis, reviewer):
    analyses.class_mistake(analysis, drawn(analysis)[0], 2, reviewer)
    with pytest.raises(Refused, match="have chosen “Wrong attribute or action”"):
        analyses.set_classes(analysis, ["Object", "", "Relation"])
    analyses.set_classes(analysis, ["", "Colour", "Other", ""])
    assert [each[:3] for each in analyses.shares(analysis)] == [(2, "Colour", 1), (3, "Other", 0)]
    with pytest.raises(Refused, match="no class 1"):
        analyses.class_mistake(analysis, drawn(analysis)[0], 1, reviewer)
    assert analyses.draw_analysis(score, 1).classes == ["", "Colour", "Other"]


def test_whoever_holds_a_test_item_is_not_shown_its_prediction(analysis, client_of, reviewer):
    held, *others = drawn(analysis)
    items = analysis.score.release.project.items
    soon = timezone.now() + timedelta(minutes=5)
    item = items.get(question_id=held)
    Lease.objects.create(project=item.project, item=item, user=reviewer, expires_at=soon)
    shown = client_of(reviewer).get(mistakes_of(analysis)).json()
    assert [each["question_id"] for each in shown] == others
    assert {each.question_id for each in items.filter(seen_by(reviewer))} == set(others)


def test_a_change_by_someone_who_saw_the_prediction_goes_to_a_reviewer(
    analysis, client_of, reviewer, ann
):
    client_of(reviewer).get(mistakes_of(analysis))
    project = analysis.score.release.project
    question_id, other, _ = drawn(analysis)
    assert save(project, reviewer, question_id, answer="verde").state == "flagged"
    assert save(project, reviewer, other).state == "gold"
    assert save(project, ann, drawn(analysis)[2], answer="verde").state == "gold"
