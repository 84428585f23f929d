"""Accuracy by exact match, with an interval that allows for questions sharing a photo."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from model_worker.examples import Example

Z = NormalDist().inv_cdf(0.975)


class Accuracy(NamedTuple):
    correct: int
    total: int
    low: float
    high: float


def accuracy(references: Sequence[Example], answers: Mapping[str, str]) -> Accuracy:
    """A question with no answer counts as wrong."""
    asked = Counter(each.image_id for each in references)
    right = Counter(e.image_id for e in references if answers.get(e.question_id) == e.answer)
    total = asked.total()
    share = right.total() / total

    # Wilson's interval, for as many independent questions as would vary as much as these do.
    spread = sum((right[photo] - share * count) ** 2 for photo, count in asked.items())
    variance = spread / total**2 * len(asked) / max(len(asked) - 1, 1)
    size = min(total, share * (1 - share) / variance) if variance else total
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    margin = Z * sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return Accuracy(right.total(), total, min(low, share), max(high, share))
