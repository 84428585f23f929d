"""Training a model on examples, and keeping its best epoch."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

import torch
from torch import nn

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.formats.feature_store import FeatureStore
from annotation.progress import Progress
from annotation.recipes import Recipe
from model_worker.batches import Batcher
from model_worker.checkpoint import Checkpoint
from model_worker.examples import Example
from model_worker.hardware import best_hardware
from model_worker.inference import answer
from model_worker.model import Lxmert, ModelConfig
from model_worker.optimizer import Optimizer
from model_worker.tokenizer import MAX_TOKENS, learn_tokenizer


class Epoch(TypedDict):
    epoch: int  # counted from 1
    loss: float
    valid_accuracy: float  # from 0 to 1


@dataclass(frozen=True)
class TrainingResult:
    best_epoch: int
    valid_accuracy: float
    device: str
    epochs: list[Epoch]


def train(
    train: Sequence[Example],
    valid: Sequence[Example],
    features: FeatureStore,
    recipe: Recipe,
    folder: Path,
    *,
    seed: int,
    blind: bool,
    progress: Progress,
) -> TrainingResult:
    """Train a model, and leave in `folder` the epoch that answers `valid` best."""
    if not train or not valid:
        raise Refused("Training needs at least one training item and one validation item.")
    epochs = recipe.epochs(len(train))
    steps = epochs * math.ceil(len(train) / recipe.batch_size)
    progress.stage("Training", steps)

    torch.manual_seed(seed)
    shuffler = random.Random(seed)
    hardware = best_hardware()
    checkpoint = _untrained(train, valid, recipe, features.dimensions, blind)
    checkpoint.model.to(hardware.device)
    batcher = Batcher(checkpoint.model.config, checkpoint.tokenizer, features, hardware)
    optimizer = Optimizer(checkpoint.model, recipe, steps)
    criterion = nn.CrossEntropyLoss(label_smoothing=recipe.label_smoothing)

    history: list[Epoch] = []
    for epoch in range(1, epochs + 1):
        batches = list(chunks(shuffler.sample(train, len(train)), recipe.batch_size))
        loss = _learn(checkpoint, batches, batcher, criterion, optimizer, progress)
        accuracy = _accuracy(checkpoint, valid, batcher, progress)
        history.append(Epoch(epoch=epoch, loss=loss, valid_accuracy=accuracy))
        progress.log(f"Epoch {epoch} of {epochs}: loss {loss:.3f}, validation {accuracy:.1%}")
        # A tie goes to the later epoch, which has learnt more than a small `valid` can show.
        best = max(reversed(history), key=lambda entry: entry["valid_accuracy"])
        if best["epoch"] == epoch:
            checkpoint.save(folder)
    return TrainingResult(best["epoch"], best["valid_accuracy"], hardware.name, history)


def _untrained(
    train: Sequence[Example], valid: Sequence[Example], recipe: Recipe, dimensions: int, blind: bool
) -> Checkpoint:
    tokenizer = learn_tokenizer((example.question for example in train), recipe.word_pieces)
    answers = sorted({example.answer for example in (*train, *valid)})
    config = ModelConfig(
        word_pieces=tokenizer.get_vocab_size(),
        answers=len(answers),
        feature_dimensions=dimensions,
        max_tokens=MAX_TOKENS,
        width=recipe.width,
        heads=recipe.heads,
        feed_forward_width=recipe.feed_forward_width,
        language_layers=recipe.language_layers,
        object_layers=recipe.object_layers,
        cross_layers=recipe.cross_layers,
        dropout=recipe.dropout,
        attention_dropout=recipe.attention_dropout,
        blind=blind,
    )
    return Checkpoint(Lxmert(config), tokenizer, answers)


def _learn(
    checkpoint: Checkpoint,
    batches: Sequence[Sequence[Example]],
    batcher: Batcher,
    criterion: nn.Module,
    optimizer: Optimizer,
    progress: Progress,
) -> float:
    """Take one step for each batch. Returns the mean loss."""
    checkpoint.model.train()
    device = batcher.hardware.device
    label_of = {text: label for label, text in enumerate(checkpoint.answers)}
    total = torch.zeros((), device=device)
    for examples in batches:
        labels = torch.tensor([label_of[example.answer] for example in examples], device=device)
        with batcher.hardware.autocast():
            loss = criterion(checkpoint.model(batcher(examples)), labels)
        optimizer.step(loss)
        total += loss.detach()
        progress.advance()
    return total.item() / len(batches)


def _accuracy(
    checkpoint: Checkpoint, examples: Sequence[Example], batcher: Batcher, progress: Progress
) -> float:
    # Validation takes no steps, but a cancelled job must still be able to stop in it.
    answers = answer(checkpoint, examples, batcher, lambda _: progress.advance(0))
    right = sum(given == example.answer for given, example in zip(answers, examples, strict=True))
    return right / len(examples)
