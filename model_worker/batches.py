"""Examples to tensors. Features are read from disk a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from annotation.errors import Refused
from annotation.formats.feature_store import FeatureStore, Regions
from model_worker.examples import Example
from model_worker.hardware import Hardware
from model_worker.model import Batch, ModelConfig


@dataclass(frozen=True)
class Batcher:
    config: ModelConfig
    tokenizer: Tokenizer
    features: FeatureStore
    hardware: Hardware

    def __call__(self, examples: Sequence[Example]) -> Batch:
        tokens, token_mask = _pad([self._tokens(example) for example in examples])
        photos, rows = self._distinct_photos(examples)
        features, region_mask = _pad([photo.features for photo in photos])
        boxes, _ = _pad([photo.boxes for photo in photos])
        tensors = (tokens, token_mask, torch.tensor(rows), features, boxes, region_mask)
        batch = Batch(*(tensor.to(self.hardware.device) for tensor in tensors))
        return batch._replace(features=batch.features.to(self.hardware.dtype))

    def _tokens(self, example: Example) -> np.ndarray:
        ids = self.tokenizer.encode(example.question).ids
        if len(ids) > self.config.max_tokens:
            raise Refused(
                f"Question {example.question_id} is {len(ids):,} tokens long, "
                f"and the model reads at most {self.config.max_tokens:,}."
            )
        return np.array(ids, np.int64)

    def _distinct_photos(self, examples: Sequence[Example]) -> tuple[list[Regions], list[int]]:
        """Each photo once, and the place of every example's photo among them."""
        if self.config.blind:
            features = np.zeros((1, self.config.feature_dimensions), np.float16)
            blank = Regions(features, np.zeros((1, 4), np.float32), np.zeros(1, np.int32))
            return [blank], [0] * len(examples)
        places: dict[str, int] = {}
        rows = [places.setdefault(example.image_id, len(places)) for example in examples]
        return [self.features[image_id] for image_id in places], rows


def _pad(arrays: Sequence[np.ndarray]) -> tuple[Tensor, Tensor]:
    """Stack arrays, filled with zeros to the longest, with a mask of what is not filling."""
    lengths = torch.tensor([len(array) for array in arrays])
    longest = int(lengths.max())
    padded = np.zeros((len(arrays), longest, *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return torch.from_numpy(padded), torch.arange(longest) < lengths[:, None]
