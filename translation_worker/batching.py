"""Batches of similar inputs, so that little of the model's work is spent on padding."""

from collections.abc import Iterator, Mapping


def batch_by_tokens(lengths: Mapping[int, int], budget: int) -> Iterator[list[int]]:
    """Group the keys so that a padded batch fits the budget, unless it is a single input.

    The longest come first: memory runs out at once or never, and threads finish together.
    """
    batch: list[int] = []
    for index in sorted(lengths, key=lengths.__getitem__, reverse=True):
        if batch and (len(batch) + 1) * lengths[batch[0]] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
