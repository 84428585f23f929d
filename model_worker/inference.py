"""Answering questions with a trained model."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import torch
from torch import Tensor

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.evaluation.examples import Example
from annotation.formats.feature_store import Features
from model_worker.batches import Batcher, rows_by_photo
from model_worker.checkpoint import Checkpoint
from model_worker.hardware import Hardware

CPU_BATCH, GPU_BATCH = 128, 512


class Answerer:
    def __init__(self, checkpoint: Checkpoint, on: Hardware) -> None:
        self.checkpoint, self.answers, self.device = checkpoint, checkpoint.answers, on.device
        self.batch_size = GPU_BATCH if on.is_gpu else CPU_BATCH
        self.model = checkpoint.model
        if on.answering != torch.float32:
            self.model = deepcopy(self.model)
            # The head stays exact, since rounded logits would tie.
            for encoder in (self.model.language, self.model.objects, self.model.cross):
                encoder.to(on.answering)
        self.model.to(on.device).eval()

    def __call__(
        self,
        examples: Sequence[Example],
        features: Features,
        on_batch: Callable[[int], None] = lambda _: None,
    ) -> list[str]:
        """Answer every example, and tell `on_batch` the size of each batch that is done."""
        done = []
        for rows, logits in self.logits(examples, features):
            done.append((rows, logits.max(1)))  # reading it now would wait for the GPU
            on_batch(len(rows))
        answers = [""] * len(examples)
        for rows, best in done:
            if self._overflowed(best.values):
                return self._exact()(examples, features, lambda _: on_batch(0))
            for row, label in zip(rows, best.indices.tolist(), strict=True):
                answers[row] = self.answers[label]
        return answers

    def likeliest(self, example: Example, features: Features, count: int) -> dict[str, float]:
        """Answers with their probabilities, the best first."""
        [(_, logits)] = self.logits([example], features)
        if self._overflowed(logits):
            return self._exact().likeliest(example, features, count)
        best = logits[0].softmax(0).topk(min(count, len(self.answers)))
        answers = (self.answers[label] for label in best.indices.tolist())
        return dict(zip(answers, best.values.tolist(), strict=True))

    @torch.no_grad()
    def logits(
        self, examples: Sequence[Example], features: Features
    ) -> Iterator[tuple[list[int], Tensor]]:
        """Batch by batch: places in `examples`, and their logits."""
        self._check(examples, features)
        batcher = Batcher(self.model.config, self.checkpoint.tokenizer, features, self.device)
        plan = list(whole_photos(examples, self.batch_size))
        with ThreadPoolExecutor(1) as loader:  # it reads the next batch while this one runs
            loading = (loader.submit(batcher, [examples[row] for row in rows]) for rows in plan)
            ahead = next(loading, None)
            for rows in plan:
                assert ahead
                batch, ahead = ahead.result(), next(loading, None)
                yield rows, self.model(batch)

    def _overflowed(self, logits: Tensor) -> bool:
        """float16 ends at 65,504, and a state beyond that would give any answer at all."""
        return self.model is not self.checkpoint.model and not logits.isfinite().all()

    def _exact(self) -> "Answerer":
        return Answerer(self.checkpoint, Hardware(self.device))

    def _check(self, examples: Sequence[Example], features: Features) -> None:
        config = self.model.config
        for image_id in () if config.blind else {each.image_id for each in examples}:
            if image_id not in features:
                raise Refused(f"Photo {image_id} has no region features.")
            if (found := features[image_id].features.shape[1]) != config.feature_dimensions:
                raise Refused(
                    f"This run was trained on region features of {config.feature_dimensions:,} "
                    f"dimensions, but these have {found:,}."
                )


def whole_photos(examples: Sequence[Example], size: int) -> Iterator[list[int]]:
    """Batches that divide no photo's questions, unless those alone are more than a batch."""
    batch: list[int] = []
    for rows in (part for photo in rows_by_photo(examples) for part in chunks(photo, size)):
        if len(batch) + len(rows) > size:
            yield batch
            batch = []
        batch += rows
    if batch:
        yield batch
