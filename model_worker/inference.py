"""Answering questions with a trained model."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.formats.feature_store import FeatureStore
from annotation.progress import Progress
from model_worker.batches import Batcher
from model_worker.checkpoint import Checkpoint
from model_worker.examples import Example
from model_worker.hardware import best_hardware

BATCH_SIZE = 128


def predict(
    folder: Path, examples: Sequence[Example], features: FeatureStore, progress: Progress
) -> list[str]:
    """The answers of the run in `folder`, in the order of `examples`."""
    checkpoint = Checkpoint.load(folder)
    config = checkpoint.model.config
    if features.dimensions != config.feature_dimensions:
        raise Refused(
            f"This run was trained on region features of {config.feature_dimensions:,} "
            f"dimensions, but these have {features.dimensions:,}."
        )
    for example in examples:
        if not config.blind and example.image_id not in features:
            raise Refused(f"Photo {example.image_id} has no region features.")
    hardware = best_hardware()
    checkpoint.model.to(hardware.device)
    batcher = Batcher(config, checkpoint.tokenizer, features, hardware)
    progress.stage("Answering", len(examples))
    return answer(checkpoint, examples, batcher, progress.advance)


@torch.no_grad()
def answer(
    checkpoint: Checkpoint,
    examples: Sequence[Example],
    batcher: Batcher,
    on_batch: Callable[[int], None],
) -> list[str]:
    """Answer every example, and tell `on_batch` the size of each batch that is done."""
    checkpoint.model.eval()
    # A photo's questions go together, so that they share its encoding.
    order = sorted(range(len(examples)), key=lambda row: examples[row].image_id)
    answers = [""] * len(examples)
    for rows in chunks(order, BATCH_SIZE):
        with batcher.hardware.autocast():
            logits = checkpoint.model(batcher([examples[row] for row in rows]))
        for row, label in zip(rows, logits.argmax(1).tolist(), strict=True):
            answers[row] = checkpoint.answers[label]
        on_batch(len(rows))
    return answers
