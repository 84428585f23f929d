"""Whether this GPU, driver and torch replay a training step rightly.

The trial has a process of its own, because a recording that fails leaves CUDA unusable.
"""

import math
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch

from annotation.evaluation.examples import Example
from annotation.evaluation.recipes import RECIPES
from annotation.formats.feature_store import Regions
from model_worker.beginnings import from_recipe
from model_worker.hardware import Hardware, best_hardware
from model_worker.learner import Learner

RECIPE = replace(RECIPES["small"], width=256, feed_forward_width=1024, learning_rate=1e-4)
STEPS, TOLERANCE = 12, 0.05


@cache
def objection() -> str:
    """Why steps must be run plainly; empty if they need not be."""
    trial = subprocess.run(
        [sys.executable, "-m", __name__],
        cwd=Path(__file__).parent.parent,
        capture_output=True,
        text=True,
    )
    if not trial.returncode:
        return ""
    lines = trial.stderr.splitlines() or [f"exit status {trial.returncode}"]
    return next((line for line in reversed(lines) if "Error" in line), lines[-1])


def losses(on: Hardware, graphs: bool, dropout: float = 0.0) -> list[float]:
    """Of a few steps on generated batches, which have two shapes."""
    torch.manual_seed(0)
    draw = np.random.default_rng(0)
    photos = {
        str(n): Regions(draw.random((36, 64)).astype("f2"), draw.random((36, 4)), np.zeros(36))
        for n in range(8)
    }
    examples = [Example("", str(n % 8), "a b " * (n % 6), str(n % 6 // 2)) for n in range(48)]
    recipe = replace(RECIPE, cuda_graphs=graphs, dropout=dropout, attention_dropout=dropout)
    start, _ = from_recipe(recipe, ["a b"] * 2, ["0", "1", "2"], 64, blind=False)
    learner, found = Learner(start, photos, recipe, STEPS, on), []
    for step in range(STEPS):
        learner.learn(examples[step : step + 16 + 16 * (step % 2)], step)
        found.append(learner.take_loss())
    return found


def try_graphs(on: Hardware) -> None:
    plain, replayed = losses(on, graphs=False), losses(on, graphs=True)
    if not np.allclose(replayed, plain, rtol=0, atol=TOLERANCE):
        raise RuntimeError(f"replayed steps gave the losses {replayed}, and plain ones {plain}")
    if not math.isfinite(sum(losses(on, graphs=True, dropout=0.1))):
        raise RuntimeError("replayed steps overflow with dropout")


if __name__ == "__main__":
    try_graphs(best_hardware())
