"""These need no Django, data or network: run them with --noconftest on a bare GPU machine."""

from copy import deepcopy
from dataclasses import replace

import pytest
import torch

from annotation.chunking import chunks
from annotation.progress import Progress
from model_worker import beginnings, training
from model_worker.batches import shuffled
from model_worker.hardware import Hardware, best_hardware
from model_worker.learner import Learner
from model_worker.model import Batch
from tests import needs
from tests.model_worker import toy

TRAIN, VALID, TEST = (toy.toy_examples(range(*span)) for span in ((0, 36), (36, 42), (42, 48)))
LONGER = replace(toy.QUICK, max_epochs=10)


@pytest.fixture(autouse=True)
def cuda():
    needs.cuda()


@pytest.fixture
def features(tmp_path):
    return toy.toy_features(tmp_path / "features", 48)


@pytest.mark.parametrize("config", [toy.TINY, toy.FULL_SIZE], ids=["tiny", "full size"])
@torch.no_grad()
def test_the_logits_match_those_of_transformers_on_cuda(config):
    model = toy.random_model(config).cuda()
    batch = Batch(*(each if each is None else each.cuda() for each in toy.random_batch(config)))
    expected = toy.transformers_logits(model, batch)
    assert (model(batch) - expected).abs().max() < 1e-3
    assert (model(toy.packed(batch)) - expected).abs().max() < 1e-3


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 0.002), (torch.bfloat16, 0.05)])
def test_replayed_steps_learn_what_plain_steps_do(features, dtype, tolerance):
    recipe = replace(toy.QUICK, learning_rate=3e-4, width=256, feed_forward_width=1024)
    questions, answers = [e.question for e in TRAIN], sorted({e.answer for e in TRAIN})
    torch.manual_seed(0)
    start, _ = beginnings.from_recipe(recipe, questions, answers, 8, blind=False)
    batches = [b for seed in "ab" for b in chunks(shuffled(TRAIN, 2, seed), recipe.batch_size)]
    losses = {False: [], True: []}
    for graphs, found in losses.items():
        settings, on = replace(recipe, cuda_graphs=graphs), Hardware(torch.device("cuda"), dtype)
        learner = Learner(deepcopy(start), features, settings, len(batches), on)
        for step, batch in enumerate(batches):
            learner.learn(batch, step)
            found.append(learner.take_loss())
    assert 0 < len(learner.replayer.graphs) < len(batches) / 2
    assert losses[True] == pytest.approx(losses[False], abs=tolerance)
    assert losses[True][-1] < 0.7 * losses[True][0]


def test_each_replay_draws_its_own_dropout(features):
    recipe = replace(toy.QUICK, dropout=0.3, attention_dropout=0.3, learning_rate=1e-12)
    answers = sorted({example.answer for example in TRAIN})
    start, _ = beginnings.from_recipe(recipe, [e.question for e in TRAIN], answers, 8, blind=False)
    learner, losses = Learner(start, features, recipe, 10, best_hardware()), set()
    for step in range(6):
        learner.learn(TRAIN[:8], step)
        losses.add(learner.take_loss())
    assert len(losses) > 4


@pytest.mark.parametrize("graphs", [False, True], ids=["plain", "replayed"])
def test_a_model_trained_on_cuda_answers_rightly_there_and_on_a_cpu(
    features, tmp_path, monkeypatch, graphs
):
    recipe = replace(LONGER, cuda_graphs=graphs, used_rows_only=True, group_size=2)
    trained = training.Training(TRAIN, VALID, features, recipe).run(tmp_path / "run", Progress())
    assert trained.device == torch.cuda.get_device_name()
    expected = [example.answer for example in TEST]
    assert toy.predict(trained.folder, TEST, features) == expected
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert toy.predict(trained.folder, TEST, features) == expected


def test_a_training_on_cuda_goes_on_from_its_checkpoint(features, tmp_path):
    class StopsInTheFourthEpoch(Progress):
        def log(self, message):
            if message.startswith("Epoch 3"):
                raise InterruptedError

    plan = training.Training(TRAIN, VALID, features, replace(LONGER, dropout=0.05))
    with pytest.raises(InterruptedError):
        plan.run(tmp_path / "run", StopsInTheFourthEpoch())
    epochs = plan.run(tmp_path / "run", Progress()).curves.epochs
    assert epochs[3]["loss"] < epochs[1]["loss"]
    assert (len(epochs), epochs[-1]["valid_accuracy"]) == (10, 1)


def test_a_blind_model_trains_on_cuda_and_answers_alike_for_every_photo(features, tmp_path):
    plan = training.Training(TRAIN, VALID, features, toy.QUICK, blind=True)
    folder = plan.run(tmp_path / "run", Progress()).folder
    assert len(set(toy.predict(folder, TEST[::3], features))) == 1
