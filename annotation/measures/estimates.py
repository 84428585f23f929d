"""Figures with their intervals."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

RESAMPLES = 1000

Statistic = Callable[[np.ndarray], float]  # of how often each item is counted


class Estimate(NamedTuple):
    """With its 95% bootstrap interval over items."""

    value: float
    low: float
    high: float


def bootstrap(statistic: Statistic, size: int) -> Estimate:
    generator = np.random.default_rng(0)
    draws = [
        statistic(np.bincount(generator.integers(size, size=size), minlength=size))
        for _ in range(RESAMPLES)
    ]
    return Estimate(statistic(np.ones(size)), *np.nanpercentile(draws, [2.5, 97.5]).tolist())
