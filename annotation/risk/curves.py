"""Corrections for the effort."""

from collections.abc import Sequence

import numpy as np

STEPS = 50


def found_by_effort(ranked: Sequence[tuple[float, int]]) -> list[float]:
    """The corrections among the first 0%, 2%... 100% of items.

    `ranked` holds, riskiest first, the chance of a correction and how many items have it.
    """
    items = np.cumsum([0, *(count for _, count in ranked)])
    found = np.cumsum([0, *(chance * count for chance, count in ranked)])
    return np.interp(np.linspace(0, items[-1], STEPS + 1), items, found).tolist()
