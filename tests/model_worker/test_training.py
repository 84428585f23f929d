import json
import subprocess
import sys
from dataclasses import replace

import pytest
import torch

from annotation.errors import Refused
from annotation.progress import Progress
from annotation.recipes import RECIPES
from model_worker.batches import Batcher
from model_worker.examples import Example, hold_back
from model_worker.hardware import Hardware
from model_worker.inference import predict
from model_worker.tokenizer import MAX_TOKENS, learn_tokenizer
from model_worker.training import train
from tests.model_worker.toy import QUICK, TINY, toy_examples, toy_features
from tests.needs import ROOT

TRAIN, VALID, TEST = (toy_examples(range(*span)) for span in ((0, 36), (36, 42), (42, 48)))
ONE_EPOCH = replace(QUICK, max_epochs=1)


class Cancelled(Exception):
    pass


class Recorder(Progress):
    def __init__(self, cancel_at=None):
        self.totals, self.steps, self.lines, self.cancel_at = [], 0, [], cancel_at

    def stage(self, name, total=0):
        self.totals.append(total)

    def advance(self, steps=1):
        self.steps += steps
        if self.steps == self.cancel_at:
            raise Cancelled

    def log(self, message):
        self.lines.append(message)


@pytest.fixture
def features(tmp_path):
    return toy_features(tmp_path / "features", 48)


@pytest.fixture
def run(tmp_path_factory, features):
    def run(examples=TRAIN, valid=VALID, recipe=QUICK, seed=0, blind=False, progress=None):
        folder = tmp_path_factory.mktemp("run")
        options = {"seed": seed, "blind": blind, "progress": progress or Progress()}
        return folder, train(examples, valid, features, recipe, folder, **options)

    return run


def accuracy(folder, examples, features):
    answers = predict(folder, examples, features, Progress())
    return sum(a == e.answer for a, e in zip(answers, examples, strict=True)) / len(examples)


def batch_of(examples, features):
    tokenizer = learn_tokenizer((example.question for example in TRAIN), 100)
    config = replace(TINY, max_tokens=MAX_TOKENS)
    hardware = Hardware(torch.device("cpu"), torch.float32)
    return Batcher(config, tokenizer, features, hardware)(examples)


def test_a_tenth_of_the_photos_is_held_back_whole():
    kept, held = hold_back(TRAIN, seed=0)
    photos = {example.image_id for example in held}
    assert len(photos) == 3
    assert not photos & {example.image_id for example in kept}
    assert sorted(kept + held) == sorted(TRAIN)


def test_the_seed_alone_decides_which_photos_are_held_back():
    held = set(hold_back(TRAIN, seed=0)[1])
    assert held == set(hold_back(TRAIN[::-1], seed=0)[1])
    assert held != set(hold_back(TRAIN, seed=1)[1])


def test_one_photo_cannot_be_divided():
    with pytest.raises(Refused, match="at least two photos"):
        hold_back(toy_examples([0]), seed=0)


def test_recipes_and_examples_load_without_torch():
    code = "import sys, annotation.recipes, model_worker.examples; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"False"


def test_a_larger_split_gets_fewer_epochs_but_never_none():
    small = RECIPES["small"]
    assert small.max_epochs == small.epochs(6) > small.epochs(10_000) > small.epochs(10**6) == 1


def test_a_model_learns_to_look_and_answers_in_the_order_asked(run, features):
    folder, _ = run()
    asked = [example._replace(answer="") for example in reversed(TEST)]
    assert predict(folder, asked, features, Progress()) == [e.answer for e in reversed(TEST)]
    assert predict(folder, [], features, Progress()) == []


def test_a_blind_model_answers_alike_for_every_photo(run, features):
    folder, _ = run(blind=True)
    drinks = [*TEST[::3], TEST[0]._replace(image_id="no such photo")]
    assert len(set(predict(folder, drinks, features, Progress()))) == 1


def test_the_best_epoch_is_kept_although_later_ones_are_worse(run, features):
    # Validation wants the commonest answer everywhere, which only an early epoch gives.
    examples = [e._replace(answer="si" if e.answer != "tè" else "no") for e in TRAIN[::3]]
    valid = [example._replace(answer="si") for example in VALID[::3]]
    folder, result = run(examples, valid, replace(QUICK, learning_rate=3e-4, max_epochs=20))
    scores = [epoch["valid_accuracy"] for epoch in result.epochs]
    assert scores[-1] < result.valid_accuracy == max(scores) == scores[result.best_epoch - 1]
    assert accuracy(folder, valid, features) == result.valid_accuracy


def test_the_same_seed_gives_the_same_run_on_a_cpu(run, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    recipe = replace(ONE_EPOCH, dropout=0.1)
    first, again, other = (
        {path.name: path.read_bytes() for path in run(recipe=recipe, seed=seed)[0].iterdir()}
        for seed in (1, 1, 2)
    )
    assert first == again
    assert first["model.safetensors"] != other["model.safetensors"]


def test_the_small_recipe_trains_on_two_photos(run, features):
    kept, held = hold_back(toy_examples([0, 1]), seed=0)
    folder, _ = run(kept, held, RECIPES["small"])
    assert accuracy(folder, kept, features) == 1
    saved = (folder / "answers.json").read_text(encoding="utf-8")
    assert json.loads(saved) == ["caffè", "no", "si", "tè"]
    assert "caffè" in saved


def test_training_reports_one_stage_every_step_and_a_line_an_epoch(run):
    progress = Recorder()
    _, result = run(recipe=replace(QUICK, max_epochs=2), progress=progress)
    assert progress.totals == [progress.steps] == [28]
    assert [epoch["epoch"] for epoch in result.epochs] == [1, 2]
    assert len(progress.lines) == 2


def test_cancelling_stops_training_at_that_step(run):
    progress = Recorder(cancel_at=3)
    with pytest.raises(Cancelled):
        run(progress=progress)
    assert (progress.steps, progress.lines) == (3, [])


def test_training_without_validation_items_is_refused(run):
    with pytest.raises(Refused, match="validation item"):
        run(valid=[])


def test_features_that_do_not_fit_the_run_are_refused(run, features, tmp_path):
    folder, _ = run(recipe=ONE_EPOCH)
    wider = toy_features(tmp_path / "wider", 48, dimensions=16)
    with pytest.raises(Refused, match="of 8 dimensions, but these have 16"):
        predict(folder, TEST, wider, Progress())
    with pytest.raises(Refused, match="Photo 99 has no region features"):
        predict(folder, toy_examples([99]), features, Progress())


def test_a_batch_holds_each_photo_once_and_no_spare_padding(features):
    batch = batch_of(toy_examples([2, 0, 2]), features)
    assert batch.photo_rows.tolist() == [0, 0, 0, 1, 1, 1, 0, 0, 0]
    assert batch.region_mask.tolist() == [[True] * 4, [True, True, False, False]]
    assert batch.features[1, :2].tolist() == features["0"].features.tolist()
    assert batch.token_mask[:, -1].any()


def test_the_longest_question_is_read_whole_and_a_longer_one_is_refused(features):
    assert batch_of([Example("7", "0", "?" * 1000, "")], features).tokens.shape == (1, 1002)
    with pytest.raises(Refused, match="Question 7 is 2,002 tokens long"):
        batch_of([Example("7", "0", "?" * 2000, "")], features)


@pytest.mark.parametrize("question", ["perché è là?", "ما لون الكوب؟", "কাপের রং কী?", "杯子是什么"])
def test_the_tokenizer_loses_nothing_of_any_script(question):
    tokens = learn_tokenizer([question] * 2, 100).encode(question).tokens
    assert "".join(tokens) == f"[CLS]{question.replace(' ', '')}[SEP]"
