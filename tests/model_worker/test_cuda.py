import pytest
import torch

from annotation.progress import Progress
from model_worker.inference import predict
from model_worker.model import Batch
from model_worker.training import train
from tests import needs
from tests.model_worker import toy


@pytest.fixture(autouse=True)
def cuda():
    needs.cuda()


@pytest.mark.parametrize("config", [toy.TINY, toy.FULL_SIZE], ids=["tiny", "full size"])
@torch.no_grad()
def test_the_logits_match_those_of_transformers_on_cuda(config):
    model = toy.random_model(config).cuda()
    batch = Batch(*(tensor.cuda() for tensor in toy.random_batch(config)))
    assert (model(batch) - toy.transformers_logits(model, batch)).abs().max() < 1e-3


def train_toy(folder, blind):
    features = toy.toy_features(folder / "features", 48)
    splits = toy.toy_examples(range(36)), toy.toy_examples(range(36, 42))
    result = train(*splits, features, toy.QUICK, folder, seed=0, blind=blind, progress=Progress())
    assert result.device == torch.cuda.get_device_name()
    return features


def test_a_model_trained_on_cuda_answers_rightly_there_and_on_a_cpu(tmp_path, monkeypatch):
    features = train_toy(tmp_path, blind=False)
    test = toy.toy_examples(range(42, 48))
    expected = [example.answer for example in test]
    assert predict(tmp_path, test, features, Progress()) == expected
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert predict(tmp_path, test, features, Progress()) == expected


def test_a_blind_model_trains_on_cuda_and_answers_alike_for_every_photo(tmp_path):
    features = train_toy(tmp_path, blind=True)
    drinks = toy.toy_examples(range(42, 48))[::3]
    assert len(set(predict(tmp_path, drinks, features, Progress()))) == 1
