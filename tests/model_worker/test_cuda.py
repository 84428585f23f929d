"""These need no Django, data or network: run them with --noconftest on a bare GPU machine."""

from dataclasses import replace

import pytest
import torch

from annotation.progress import Progress
from model_worker import beginnings, graph_trial, training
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


def test_graphs_pass_their_trial():
    assert graph_trial.objection() == ""


def test_in_float32_replayed_steps_learn_just_what_plain_steps_do():
    exact = Hardware(torch.device("cuda"))
    plain, replayed = (graph_trial.losses(exact, graphs) for graphs in (False, True))
    assert replayed == pytest.approx(plain, abs=0.005)


def test_each_replay_draws_its_own_dropout(features):
    recipe = replace(
        toy.QUICK, dropout=0.3, attention_dropout=0.3, learning_rate=1e-12, cuda_graphs=True
    )
    answers = sorted({example.answer for example in TRAIN})
    start, _ = beginnings.from_recipe(recipe, [e.question for e in TRAIN], answers, 8, blind=False)
    learner, losses = Learner(start, features, recipe, 10, best_hardware()), set()
    for step in range(6):
        learner.learn(TRAIN[:8], step)
        losses.add(learner.take_loss())
    assert len(learner.replayer.graphs) == 1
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

    plan = training.Training(
        TRAIN, VALID, features, replace(LONGER, dropout=0.05, cuda_graphs=True)
    )
    with pytest.raises(InterruptedError):
        plan.run(tmp_path / "run", StopsInTheFourthEpoch())
    epochs = plan.run(tmp_path / "run", Progress()).curves.epochs
    assert epochs[3]["loss"] < epochs[1]["loss"]
    assert (len(epochs), epochs[-1]["valid_accuracy"]) == (10, 1)


def test_a_blind_model_trains_on_cuda_and_answers_alike_for_every_photo(features, tmp_path):
    plan = training.Training(TRAIN, VALID, features, toy.QUICK, blind=True)
    folder = plan.run(tmp_path / "run", Progress()).folder
    assert len(set(toy.predict(folder, TEST[::3], features))) == 1
