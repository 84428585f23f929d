"""Generated data that a model can only answer by looking, and models to compare with."""

from dataclasses import replace

import numpy as np
import torch
from transformers import LxmertConfig, LxmertForQuestionAnswering

from annotation.evaluation.examples import Example
from annotation.evaluation.recipes import RECIPES
from annotation.formats.feature_store import FeatureStore, Regions, write_store
from model_worker.checkpoint import Checkpoint
from model_worker.hardware import best_hardware
from model_worker.inference import Answerer
from model_worker.interchange import transformers_config, transformers_weights
from model_worker.layers import ModelConfig
from model_worker.model import Batch, Lxmert

QUICK = replace(
    RECIPES["small"],
    width=32,
    feed_forward_width=32,
    batch_size=8,
    learning_rate=3e-3,
    max_epochs=6,
)
TINY = ModelConfig(
    word_pieces=50,
    answers=7,
    feature_dimensions=12,
    width=32,
    heads=4,
    feed_forward_width=48,
    language_layers=2,
    object_layers=2,
    cross_layers=3,
)
FULL_SIZE = ModelConfig(word_pieces=50, answers=7)
DRINKS = ("tè", "caffè", "acqua")


def toy_features(folder, photos, dimensions=8):
    """Photo n shows drink n modulo 3, in each of its two to five regions."""
    random = np.random.default_rng(0)

    def regions(number):
        count = 2 + number % 4
        features = random.normal(0, 0.1, (count, dimensions))
        features[:, number % len(DRINKS)] += 1
        return Regions(features, random.random((count, 4)), np.zeros(count))

    write_store(folder, ((str(number), regions(number)) for number in range(photos)))
    return FeatureStore([folder])


def toy_examples(photos):
    return [
        example
        for number in photos
        for example in (
            Example(f"{number}a", str(number), "Che cosa c'è da bere?", DRINKS[number % 3]),
            Example(f"{number}b", str(number), "C'è una bevanda?", "si"),
            Example(f"{number}c", str(number), "C'è un cane sul tavolo?", "no"),
        )
    ]


def predict(folder, examples, features):
    return Answerer(Checkpoint.load(folder), best_hardware())(examples, features)


def packed(batch):
    return batch._replace(token_rows=batch.token_mask.flatten().nonzero()[:, 0])


def random_model(config):
    torch.manual_seed(0)
    model = Lxmert(config).eval()
    with torch.no_grad():
        # Every norm starts out the same, which would hide two that were swapped.
        for weight in model.parameters():
            if weight.ndim == 1:
                weight += torch.randn_like(weight) * 0.1
    return model


def random_batch(config):
    """Four questions of different lengths, about two photos with different numbers of regions."""
    return Batch(
        tokens=torch.randint(config.word_pieces, (4, 9)),
        token_mask=torch.arange(9) < torch.tensor([[9], [3], [6], [4]]),
        photo_rows=torch.tensor([1, 0, 1, 0]),
        features=torch.randn(2, 5, config.feature_dimensions),
        boxes=torch.rand(2, 5, 4),
        region_mask=torch.arange(5) < torch.tensor([[5], [2]]),
    )


def transformers_logits(model, batch):
    with torch.device("meta"):
        reference = LxmertForQuestionAnswering(LxmertConfig(**transformers_config(model.config)))
    reference.load_state_dict(transformers_weights(model.state_dict()), strict=True, assign=True)
    return (
        reference.to(batch.tokens.device)
        .eval()(
            input_ids=batch.tokens,
            attention_mask=batch.token_mask.long(),
            visual_feats=batch.features[batch.photo_rows],
            visual_pos=batch.boxes[batch.photo_rows],
            visual_attention_mask=batch.region_mask[batch.photo_rows].long(),
        )
        .question_answering_score
    )
