"""Curves as the points of an SVG line, in a square of 100."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.evaluation.curves import Curves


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
