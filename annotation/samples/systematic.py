"""Systematic sampling: equal chances for every item, and like items spread evenly."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState  # unlike newer generators, the same in every NumPy
from numpy.typing import NDArray

Numbers = NDArray[np.integer[Any]]


class Facets(NamedTuple):
    """For each item, its values' `ranks`."""

    source_answers: Numbers
    target_answers: Numbers
    types: Numbers
    photos: Numbers


def ranks(values: Sequence[str | None]) -> Numbers:
    """Each value's place in alphabetical order; 0 for a missing one."""
    places = {value: n for n, value in enumerate(sorted({"", *filter(None, values)}))}
    return np.array([places[value or ""] for value in values], np.int32)


def systematic_sample(facets: Facets, size: int, generator: RandomState) -> Numbers:
    """The places of every (N / size)th item from a random start, with like items side by side."""
    count = len(facets.photos)
    photos, photo = np.unique(facets.photos, return_inverse=True)
    shuffled = generator.permutation(count)
    keys = (  # the weakest first
        generator.permutation(len(photos))[photo],
        facets.types,
        facets.target_answers,
        facets.source_answers,
        _usual_translations(facets),
    )
    ordered = shuffled[np.lexsort([key[shuffled] for key in keys])]
    return ordered[(generator.randint(count) + np.arange(size, dtype=np.int64) * count) // size]


def balance(facets: Facets, chosen: Numbers) -> dict[str, dict[str, Any]]:
    """For each facet that the split has, how far the sample's shares are from the split's."""
    report = {}
    for name, values in facets._asdict().items():
        whole = np.bincount(values)
        part = np.bincount(values[chosen], minlength=len(whole))
        gaps = np.abs(part / len(chosen) - whole / len(values))[1:]
        if whole[1:].any():
            report[name] = {
                "in_split": int(np.count_nonzero(whole[1:])),
                "in_sample": int(np.count_nonzero(part[1:])),
                "largest_gap_points": round(100 * float(gaps.max()), 3),
            }
    return report


def _usual_translations(facets: Facets) -> Numbers:
    """As a key, it sorts English answers that share theirs next to each other."""
    joined = facets.source_answers.astype(np.int64) << 32 | facets.target_answers
    pairs, counts = np.unique(joined, return_counts=True)
    rarest_first = pairs[np.argsort(counts, kind="stable")].tolist()
    usual = np.zeros(facets.source_answers.max() + 1, np.int32)
    for source, target in (divmod(pair, 2**32) for pair in rarest_first):
        usual[source] = target
    return usual[facets.source_answers]
