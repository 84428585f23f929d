import json
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from annotation.errors import Refused
from annotation.evaluation.curves import Curves
from annotation.evaluation.examples import Example, hold_back
from annotation.evaluation.recipes import RECIPES
from annotation.progress import Progress
from model_worker import graph_trial, training
from model_worker.batches import Batcher, shuffled
from model_worker.checkpoint import Checkpoint
from model_worker.hardware import Hardware
from model_worker.inference import Answerer, whole_photos
from model_worker.optimizer import Optimizer
from model_worker.tokenizer import MAX_TOKENS, learn_tokenizer
from tests.model_worker.toy import QUICK, TINY, predict, random_model, toy_examples, toy_features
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
        if message.startswith(("Epoch", "Going")):
            self.lines.append(message)


@pytest.fixture
def features(tmp_path):
    return toy_features(tmp_path / "features", 48)


@pytest.fixture
def run(tmp_path_factory, features):
    def run(examples=TRAIN, valid=VALID, recipe=QUICK, seed=0, blind=False, progress=None, **more):
        folder = more.pop("folder", None) or tmp_path_factory.mktemp("run")
        plan = training.Training(examples, valid, features, recipe, seed, blind, **more)
        trained = plan.run(folder, progress or Progress())
        return trained.folder, trained.curves

    return run


def accuracy(folder, examples, features):
    answers = predict(folder, examples, features)
    return sum(a == e.answer for a, e in zip(answers, examples, strict=True)) / len(examples)


def batch_of(examples, features):
    tokenizer = learn_tokenizer((example.question for example in TRAIN), 100)
    config = replace(TINY, max_tokens=MAX_TOKENS)
    return Batcher(config, tokenizer, features, torch.device("cpu"))(examples)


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


def test_the_core_loads_without_django():
    code = "import sys, model_worker.training; print('django' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"False"


def test_a_larger_split_gets_fewer_epochs_but_never_none():
    small = RECIPES["small"]
    assert small.max_epochs == small.epochs(6) > small.epochs(10_000) > small.epochs(10**6) == 1


def test_a_model_learns_to_look_and_answers_in_the_order_asked(run, features):
    folder, _ = run()
    asked = [example._replace(answer="") for example in reversed(TEST)]
    assert predict(folder, asked, features) == [e.answer for e in reversed(TEST)]
    assert predict(folder, [], features) == []


def test_a_blind_model_answers_alike_for_every_photo(run, features):
    folder, _ = run(blind=True)
    drinks = [*TEST[::3], TEST[0]._replace(image_id="no such photo")]
    assert len(set(predict(folder, drinks, features))) == 1


def test_the_best_epoch_is_kept_although_later_ones_are_worse(run, features):
    # Validation wants the commonest answer everywhere, which only an early epoch gives.
    examples = [e._replace(answer="si" if e.answer != "tè" else "no") for e in TRAIN[::3]]
    valid = [example._replace(answer="si") for example in VALID[::3]]
    folder, result = run(examples, valid, replace(QUICK, learning_rate=3e-4, max_epochs=20))
    scores = [epoch["valid_accuracy"] for epoch in result.epochs]
    assert (
        scores[-1]
        < result.best["valid_accuracy"]
        == max(scores)
        == scores[result.best["epoch"] - 1]
    )
    assert accuracy(folder, valid, features) == result.best["valid_accuracy"]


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


def test_training_reports_every_step_and_a_line_an_epoch(run):
    progress = Recorder()
    _, result = run(recipe=replace(QUICK, max_epochs=2), progress=progress)
    assert progress.totals == [0, progress.steps] == [0, 28]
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
        predict(folder, TEST, wider)
    with pytest.raises(Refused, match="Photo 99 has no region features"):
        predict(folder, toy_examples([99]), features)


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


@pytest.mark.parametrize("stop_at", [5, 14, 20])
def test_a_stopped_training_goes_on_to_the_very_same_weights(run, tmp_path, monkeypatch, stop_at):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    recipe = replace(QUICK, max_epochs=2, dropout=0.1, group_size=2, used_rows_only=True)
    with pytest.raises(Cancelled):
        run(recipe=recipe, progress=Recorder(stop_at), folder=tmp_path / "work")
    assert Curves.read(tmp_path / "work").step == stop_at - 1
    resumed, curves = run(recipe=recipe, progress=(rest := Recorder()), folder=tmp_path / "work")
    assert rest.steps == 28 - (stop_at - 1)
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 600)
    whole, whole_curves = run(recipe=recipe)
    assert curves.epochs == whole_curves.epochs
    assert (resumed / "model.safetensors").read_bytes() == (
        whole / "model.safetensors"
    ).read_bytes()
    assert list((tmp_path / "work").glob("epoch-*")) == [resumed]


def test_updating_only_the_used_rows_gives_the_same_model(run, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    recipes = (replace(ONE_EPOCH, weight_decay=0, used_rows_only=each) for each in (False, True))
    dense, cheap = (Checkpoint.load(run(recipe=each)[0]).model.state_dict() for each in recipes)
    torch.testing.assert_close(cheap, dense, atol=2e-3, rtol=0)


def test_a_continued_run_keeps_what_it_knew_although_the_answers_moved(run, features):
    earlier, _ = run()
    renamed = [e._replace(answer="a" if e.answer == "no" else e.answer) for e in TRAIN + VALID]
    recipe = replace(ONE_EPOCH, learning_rate=1e-9)
    folder, _ = run(renamed[:-9], renamed[-9:], recipe, earlier=earlier)
    assert Checkpoint.load(folder).answers == ["a", "acqua", "caffè", "si", "tè"]
    assert accuracy(folder, [each for each in TEST if each.answer != "no"], features) == 1


def test_the_bfloat16_working_copy_learns_and_the_weights_stay_float32(run, features, monkeypatch):
    half = Hardware(torch.device("cpu"), torch.bfloat16, torch.bfloat16)
    monkeypatch.setattr(training, "best_hardware", lambda: half)
    folder, curves = run(recipe=replace(QUICK, used_rows_only=True))
    assert curves.best["valid_accuracy"] == accuracy(folder, TEST, features) == 1
    assert {each.dtype for each in Checkpoint.load(folder).model.parameters()} == {torch.float32}


@given(st.lists(st.integers(0, 6), max_size=40), st.integers(1, 8))
def test_shuffling_and_batching_lose_no_question_and_divide_no_photo_that_fits(photos, size):
    examples = [Example(str(n), str(photo), "?", "") for n, photo in enumerate(photos)]
    assert sorted(shuffled(examples, size, "seed")) == sorted(examples)
    batches = list(whole_photos(examples, size))
    assert sorted(row for batch in batches for row in batch) == list(range(len(photos)))
    assert all(0 < len(batch) <= size for batch in batches)
    for photo in set(photos):
        if photos.count(photo) <= size:
            assert sum(any(photos[row] == photo for row in batch) for batch in batches) == 1


def test_the_paper_s_optimiser_is_adam_without_bias_correction_after_clipping():
    weight = torch.nn.Parameter(torch.tensor([1.0, -2.0]))
    optimizer = Optimizer({"w": weight}, replace(RECIPES["paper"], learning_rate=0.1), steps=20)
    expected, mean, square = weight.detach().clone(), 0, 0
    for step, (rate, gradient) in enumerate([(0, [0.3, 0.4]), (0.05, [30, -40]), (0.1, [1, 2])]):
        weight.grad = torch.tensor(gradient, dtype=torch.float32)
        clipped = weight.grad * min(1, 5 / weight.grad.norm())
        mean, square = 0.9 * mean + 0.1 * clipped, 0.999 * square + 0.001 * clipped**2
        expected -= rate * (mean / (square.sqrt() + 1e-6) + 0.01 * expected)
        optimizer.set_rate(step)
        optimizer.step()
    torch.testing.assert_close(weight.detach(), expected)


def test_the_trial_of_graphs_learns_enough_for_a_replay_that_did_nothing_to_fail_it():
    losses = graph_trial.losses(Hardware(torch.device("cpu")), graphs=False)
    assert losses[0] - losses[-1] > 3 * graph_trial.TOLERANCE


def test_batches_padded_for_a_gpu_give_the_logits_of_packed_ones(features):
    tokenizer = learn_tokenizer((example.question for example in TRAIN), 50)
    model = random_model(replace(TINY, feature_dimensions=8, word_pieces=100))
    packed, padded = (
        Batcher(model.config, tokenizer, features, torch.device("cpu"), each)(TRAIN[:8])
        for each in (False, True)
    )
    assert (padded.tokens.shape[1] % 8, len(padded.features), padded.token_rows) == (0, 4, None)
    torch.testing.assert_close(model(padded), model(packed))


def test_a_model_that_overflows_float16_is_asked_in_float32(run, features):
    checkpoint = Checkpoint.load(run(recipe=ONE_EPOCH)[0])
    checkpoint.model.objects.features.weight.data *= 1e6
    half, exact = (
        Answerer(checkpoint, Hardware(torch.device("cpu"), answering=dtype))
        for dtype in (torch.float16, torch.float32)
    )
    assert next(half.logits(TEST, features))[1].isnan().any()
    assert half(TEST, features) == exact(TEST, features)
    assert half.likeliest(TEST[0], features, 5) == exact.likeliest(TEST[0], features, 5)
