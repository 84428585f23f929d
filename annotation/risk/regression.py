"""Logistic regression that starts from beliefs, so that it is of use before it has examples."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

STEPS = 150


class Belief(NamedTuple):
    """A Gaussian prior on a weight."""

    mean: float
    spread: float


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def sigmoid(score: float) -> float:
    return (1 + math.tanh(score / 2)) / 2


def fit(
    rows: Sequence[Sequence[str]],
    labels: Sequence[bool],
    beliefs: Mapping[str, Belief],
    others: Belief,
) -> dict[str, float]:
    """The most probable weights. A row lists the features that are present."""
    index = {name: number for number, name in enumerate(beliefs)}
    column = np.fromiter((index.setdefault(each, len(index)) for row in rows for each in row), int)
    row_of = np.repeat(np.arange(len(rows)), np.array([len(row) for row in rows], int))
    mean, spread = np.array([beliefs.get(name, others) for name in index], float).T
    truth = np.array(labels, float)

    def by_row(values: np.ndarray) -> np.ndarray:
        return np.bincount(row_of, values[column], len(rows))

    def by_feature(values: np.ndarray) -> np.ndarray:
        return np.bincount(column, values[row_of], len(index))

    # Nesterov's descent. Each step is bounded by the loss's greatest curvature, so none overshoots.
    curvature = by_feature(by_row(spread)) / spread / 4 + spread**-2
    weights = ahead = mean
    for step in range(STEPS):
        error = (1 + np.tanh(by_row(ahead) / 2)) / 2 - truth
        moved = ahead - (by_feature(error) + (ahead - mean) / spread**2) / curvature
        weights, ahead = moved, moved + step / (step + 3) * (moved - weights)
    return dict(zip(index, weights.tolist(), strict=True))
