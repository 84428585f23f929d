"""Accuracy by exact match, and comparisons, allowing for questions that share a photo."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

Z = NormalDist().inv_cdf(0.975)
SHUFFLES = 19_999


class Outcome(NamedTuple):
    question_id: str
    image_id: str
    question: str
    expected: str
    given: str | None  # no answer counts as wrong

    @property
    def right(self) -> bool:
        return self.given == self.expected


class Accuracy(NamedTuple):
    correct: int
    total: int
    low: float
    high: float


class Comparison(NamedTuple):
    items: int  # that both answered
    only_first: int  # right in the first and wrong in the second
    only_second: int
    difference: float
    low: float
    high: float
    p_value: float


def accuracy(outcomes: Sequence[Outcome]) -> Accuracy:
    asked = Counter(each.image_id for each in outcomes)
    right = Counter(each.image_id for each in outcomes if each.right)
    total = asked.total()
    share, variance = right.total() / total, _variance(right, asked)

    # Wilson's interval, for as many independent questions as would vary as much as these do.
    size = min(total, share * (1 - share) / variance) if variance else total
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    margin = Z * sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return Accuracy(right.total(), total, min(low, share), max(high, share))


def by_type(outcomes: Sequence[Outcome], types: Mapping[str, str]) -> dict[str, list[int]]:
    """[correct, total] for GQA's structural types, and for its two groups of them."""
    counts: dict[str, list[int]] = {}
    for each in outcomes if types else ():
        kind = types.get(each.question_id)
        for name in ["open"] if kind == "query" else {"binary", kind} if kind else ["unknown"]:
            correct, total = counts.get(name, (0, 0))
            counts[name] = [correct + each.right, total + 1]
    return counts


def compare(pairs: Sequence[tuple[Outcome, Outcome]]) -> Comparison:
    """A two-sided randomisation test, which swaps the two systems photo by photo."""
    asked = Counter(first.image_id for first, _ in pairs)
    lead: Counter[str] = Counter()
    for first, second in pairs:
        lead[first.image_id] += first.right - second.right
    generator, swapped = np.random.default_rng(0), np.zeros(SHUFFLES, int)
    for size, photos in sorted(Counter(map(abs, lead.values())).items()):
        swapped += size * (2 * generator.binomial(photos, 0.5, SHUFFLES) - photos)
    p_value = (1 + int((abs(swapped) >= abs(lead.total())).sum())) / (1 + SHUFFLES)
    difference, margin = lead.total() / len(pairs), Z * sqrt(_variance(lead, asked))
    only_first = sum(first.right and not second.right for first, second in pairs)
    interval = max(-1.0, difference - margin), min(1.0, difference + margin)
    counts = len(pairs), only_first, only_first - lead.total()
    return Comparison(*counts, difference, *interval, p_value)


def _variance(sums: Counter[str], asked: Counter[str]) -> float:
    """Of a mean over questions, when photos are what is drawn."""
    mean = sums.total() / asked.total()
    spread = sum((sums[photo] - mean * count) ** 2 for photo, count in asked.items())
    return spread / asked.total() ** 2 * len(asked) / max(len(asked) - 1, 1)
