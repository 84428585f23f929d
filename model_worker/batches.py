"""Examples to tensors. Features are read from disk a batch at a time."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from tokenizers import Tokenizer

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.evaluation.examples import Example
from annotation.formats.feature_store import Features, Regions
from model_worker.layers import ModelConfig
from model_worker.model import Batch

TOKEN_STEP, PHOTO_STEP = 8, 4


def rows_by_photo(examples: Sequence[Example]) -> list[list[int]]:
    rows = defaultdict(list)
    for row, example in enumerate(examples):
        rows[example.image_id].append(row)
    return list(rows.values())


def shuffled(examples: Sequence[Example], group_size: int, seed: str) -> list[Example]:
    """In groups that share a photo. Groups of one make a plain shuffle."""
    draw = random.Random(seed)
    groups = [
        group
        for rows in rows_by_photo(examples)
        for group in chunks(draw.sample(rows, len(rows)), group_size)
    ]
    draw.shuffle(groups)
    return [examples[row] for group in groups for row in group]


@dataclass(frozen=True)
class Batcher:
    config: ModelConfig
    tokenizer: Tokenizer
    features: Features
    device: torch.device
    few_shapes: bool = False  # pad to round sizes, for a GPU that replays one recording a shape

    def __call__(self, examples: Sequence[Example]) -> Batch:
        questions = self.tokens(examples)
        photos, photo_rows = self._distinct_photos(examples)
        length = max(map(len, questions))
        if self.few_shapes:
            length = min(length + -length % TOKEN_STEP, self.config.max_tokens)
            photos += photos[:1] * (-len(photos) % PHOTO_STEP)
        tokens, token_mask = _pad(questions, length)
        regions = max(len(photo.boxes) for photo in photos)
        features, region_mask = _pad([photo.features for photo in photos], regions)
        boxes, _ = _pad([photo.boxes for photo in photos], regions)
        return Batch(
            tokens=self.tensor(tokens),
            token_mask=self.tensor(token_mask),
            photo_rows=self.tensor(np.array(photo_rows)),
            features=self.tensor(features),
            boxes=self.tensor(boxes),
            region_mask=None if region_mask.all() else self.tensor(region_mask),
            token_rows=None if self.few_shapes else self.tensor(np.flatnonzero(token_mask)),
        )

    def tensor(self, array: np.ndarray) -> torch.Tensor:
        """From pinned memory, a copy need not wait until the GPU is idle."""
        tensor = torch.from_numpy(array)
        if self.device.type == "cuda":
            return tensor.pin_memory().to(self.device, non_blocking=True)
        return tensor

    def tokens(self, examples: Sequence[Example]) -> list[np.ndarray]:
        encoded = self.tokenizer.encode_batch_fast([example.question for example in examples])
        for example, tokens in zip(examples, encoded, strict=True):
            if len(tokens) > self.config.max_tokens:
                raise Refused(
                    f"Question {example.question_id} is {len(tokens):,} tokens long, "
                    f"and the model reads at most {self.config.max_tokens:,}."
                )
        return [np.array(tokens.ids, np.int64) for tokens in encoded]

    def _distinct_photos(self, examples: Sequence[Example]) -> tuple[list[Regions], list[int]]:
        """Each photo once, and the place of every example's photo among them."""
        if self.config.blind:
            features = np.zeros((1, self.config.feature_dimensions), np.float16)
            blank = Regions(features, np.zeros((1, 4), np.float32), np.zeros(1, np.int32))
            return [blank], [0] * len(examples)
        places: dict[str, int] = {}
        rows = [places.setdefault(example.image_id, len(places)) for example in examples]
        return [self.features[image_id] for image_id in places], rows


def _pad(arrays: Sequence[np.ndarray], length: int) -> tuple[np.ndarray, np.ndarray]:
    """Stack arrays, filled with zeros to `length`, with a mask of what is not filling."""
    padded = np.zeros((len(arrays), length, *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return padded, np.arange(length) < np.array([len(array) for array in arrays])[:, None]
