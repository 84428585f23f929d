import json

import pytest

from annotation.administration.projects import set_split_role
from annotation.errors import Refused
from annotation.evaluation.experiments import order_evaluation, order_training
from annotation.jobs.running import run_delivered
from annotation.models import Job, Run
from tests.builders import (
    changed,
    features,
    file_of,
    italian,
    load,
    run,
    save,
)


def train(project, **options):
    order = order_training(project, ["train"], settings={"max_epochs": 2}, **options)
    stored = Run.objects.get(pk=run(order)["run"])
    lines = (stored.folder / "examples.jsonl").read_text(encoding="utf-8").splitlines()
    examples = {example["question_id"]: example for example in map(json.loads, lines)}
    return stored, examples, json.loads((stored.folder / "answers.json").read_bytes())


def evaluate(project, **options):
    return run(order_evaluation(project, "testdev", **options))


def test_a_correction_reaches_the_next_run_and_test_items_never_do(trainable, ann):
    first, _, vocabulary = train(trainable)
    assert vocabulary == ["bianco", "nero", "rosso"]
    save(trainable, ann, "q7", question="Che tinta ha la tazza?", answer="corvino")
    save(trainable, ann, "q1", answer="segreto")

    second, examples, vocabulary = train(trainable)
    assert second.release != first.release
    assert (examples["q7"]["question"], examples["q7"]["answer"]) == (
        "Che tinta ha la tazza?",
        "corvino",
    )
    assert vocabulary == ["bianco", "corvino", "nero", "rosso"]
    assert "q1" not in examples
    assert train(trainable, release=first.release_id)[2] == ["bianco", "nero", "rosso"]


def test_a_tenth_of_the_photos_is_held_back_and_what_is_left_out_is_reported(trainable):
    stored, examples, _ = train(trainable)
    photos = {
        part: {e["image_id"] for e in examples.values() if e["part"] == part}
        for part in ("train", "valid")
    }
    assert (len(photos["train"]), len(photos["valid"]), photos["train"] & photos["valid"]) == (
        9,
        1,
        set(),
    )
    assert stored.metrics["notes"] == [
        "Left out 3 of train whose photo has no region features.",
        "Photos of the test split testdev with no region features: 1.",
    ]


def test_a_validation_split_chooses_the_epoch_instead(trainable):
    load(trainable, "valid", target=italian(3, 40), features=features("p14"))
    stored, _, _ = train(trainable, valid="valid")
    assert (stored.metrics["train_items"], stored.metrics["valid_items"]) == (30, 3)


@pytest.mark.parametrize(
    "options", [{"train": ["train", "testdev"]}, {"train": ["train"], "valid": "testdev"}]
)
def test_a_test_split_is_refused(trainable, options):
    with pytest.raises(Refused, match="testdev is a test split"):
        order_training(trainable, **options)


def test_a_split_that_became_a_test_split_while_the_job_waited_is_refused(trainable):
    order = order_training(trainable, ["train"])
    set_split_role(trainable.splits.get(name="train"), "test")
    with pytest.raises(Refused, match="train is a test split"):
        run(order)


def test_a_job_that_died_after_storing_its_run_does_not_train_again(trainable):
    stored, _, _ = train(trainable)
    Job.objects.filter(pk=stored.job_id).update(state="waiting", result=None)
    run_delivered(stored.job_id)
    assert Job.objects.get(pk=stored.job_id).result["run"] == Run.objects.get().pk


def test_questions_that_a_run_cannot_see_count_as_wrong(trainable):
    score = evaluate(trainable, run=train(trainable)[0].pk)
    assert (score["against"], score["total"]) == ("silver", 6)
    assert score["correct"] <= 3
    assert "3 questions got no answer and count as wrong." in score["notes"]


def test_predictions_are_scored_by_equality_against_the_chosen_text(project):
    load(project, gold=[changed(italian()[0], answer="nera"), italian()[1]])
    guesses = {"q1": "nero", "q2": "rosso", "q3": "white", "q4": "ner", "other": "x"}
    path = file_of([{"questionId": key, "prediction": value} for key, value in guesses.items()])
    scores = [
        evaluate(project, predictions=path, against=each) for each in (None, "silver", "source")
    ]
    assert [(score["correct"], score["total"]) for score in scores] == [(1, 2), (2, 6), (1, 6)]


def test_only_sampled_gold_makes_a_score_unless_other_gold_is_asked_for(project, ann):
    save(project, ann, "q1")
    save(project, ann, "q2", route="search")
    assert evaluate(project, baseline="random")["against"] == "silver"
    asked = evaluate(project, baseline="random", against="gold")
    assert (asked["total"], "estimates nothing" in asked["notes"][1]) == (2, True)
    load(project, gold=italian(1, 3))
    score = evaluate(project, baseline="random")
    assert (score["against"], score["total"]) == ("gold", 1)
    assert "Left out 2 that were validated outside any sample." in score["notes"]


def test_the_majority_comes_from_training_when_there_is_any(project):
    assert "from testdev itself" in evaluate(project, baseline="majority")["notes"][-1]
    load(project, "train", target=[changed(record, answer="verde") for record in italian(3, 7)])
    assert evaluate(project, baseline="majority")["correct"] == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "and only one"),
        ({"run": 99}, "no run 99"),
        ({"baseline": "majority", "against": "gold"}, "no gold to score against"),
        ({"predictions": {"other": "x"}}, "answers none of the questions"),
        ({"predictions": [{"questionId": "q1", "prediction": "x"}] * 2}, "record 2: .* twice"),
    ],
)
def test_what_cannot_be_scored_is_refused(project, options, cause):
    files = {key: file_of(value) for key, value in options.items() if key == "predictions"}
    with pytest.raises(Refused, match=cause):
        evaluate(project, **options | files)
