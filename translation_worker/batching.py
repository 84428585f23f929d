"""Batches of similar inputs, so that little of the model's work is spent on padding."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Size(NamedTuple):
    """An input's length in tokens: what the decoder is given, and what the encoder reads."""

    start: int
    source: int


def batch_by_tokens(sizes: Sequence[Size], budget: int) -> Iterator[list[int]]:
    """Group indexes so that a padded batch fits the budget, unless it is a single input.

    A decoder's start cannot be padded, so all the starts in a batch are equally long.
    """
    batch: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        start, source = sizes[index]
        if batch and (sizes[batch[0]].start != start or (len(batch) + 1) * source > budget):
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
