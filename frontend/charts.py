"""What charts draw, as places in a square of 100."""

from collections.abc import Sequence
from math import log
from typing import Any, NamedTuple

from annotation.evaluation.curves import Curves

MARGIN = 1.4  # times, on each side of a logarithmic scale


class Chart(NamedTuple):
    title: str
    points: str
    top: str
    latest: str
    epochs: int


def training_charts(curves: Curves) -> list[Chart]:
    if not curves.losses:
        return []
    validation = [
        (each["epoch"] * curves.steps_an_epoch, each["valid_accuracy"]) for each in curves.epochs
    ]
    # The original loss starts a hundred times higher than it goes on, and would flatten the rest.
    losses = sorted(loss for _, loss in curves.losses)
    top = min(losses[-1], 3 * losses[len(losses) // 2])
    return [
        _chart("Loss", curves, curves.losses, top, ".2f"),
        _chart("Validation accuracy", curves, validation, 1, ".1%"),
    ]


def _chart(
    title: str, curves: Curves, values: Sequence[tuple[int, float]], top: float, form: str
) -> Chart:
    places = [(x / curves.steps, 1 - min(y / (top or 1), 1)) for x, y in values]
    points = " ".join(f"{100 * x:.1f},{100 * y:.1f}" for x, y in places[:1] + places)
    latest = format(values[-1][1], form) if values else "after the first epoch"
    return Chart(title, points, format(top, form), latest, curves.steps // curves.steps_an_epoch)


class SharePair(NamedTuple):
    """An English answer and its usual translation, with their places from 0 to 100."""

    english: str
    translation: str
    english_share: float
    translation_share: float
    english_x: str
    translation_x: str
    y: str


class ShareChart(NamedTuple):
    pairs: list[SharePair]
    ticks: dict[str, str]  # labels, by place


def share_chart(answers: dict[str, Any]) -> ShareChart:
    """The scale is logarithmic, or yes and no would leave the other answers no room."""
    rows, items = answers["source"], answers["items"]
    counts = [row[side] for row in rows for side in ("items", "translation_items")]
    if not counts:
        return ShareChart([], {})
    low, high = min(counts) / items / MARGIN, min(max(counts) / items * MARGIN, 1)

    def place(share: float) -> str:
        return f"{100 * log(share / low, high / low):.1f}"

    pairs = []
    for rank, row in enumerate(rows):
        shares = row["items"] / items, row["translation_items"] / items
        places = *map(place, shares), f"{100 * (rank + 0.5) / len(rows):.2f}"
        pairs.append(SharePair(row["answer"], row["translation"], *shares, *places))
    steps = (1, 3) if high / low < 300 else (1,)
    marked = [step / 10**power for power in range(8) for step in steps]
    ticks = {place(share): f"{100 * share:g}%" for share in marked if low <= share <= high}
    return ShareChart(pairs, ticks)
