"""How a recipe turns gradients into new weights."""

import warnings
from typing import Any

import torch
from torch import Tensor, nn

from annotation.evaluation.recipes import Recipe

# The original's Adam does not correct its early steps, and after this many no Adam does.
LONG_AGO = 100_000


class Optimizer:
    """Adam with clipped gradients, at a rate that warms up and then falls in a straight line."""

    def __init__(self, weights: dict[str, nn.Parameter], recipe: Recipe, steps: int) -> None:
        self.weights, self.recipe, self.steps = weights, recipe, steps
        device = next(iter(weights.values())).device
        self.rate = torch.zeros((), device=device)
        decaying = [each for each in weights.values() if recipe.bert_adam or each.ndim > 1]
        spared = [each for each in weights.values() if not recipe.bert_adam and each.ndim == 1]
        groups: list[dict[str, Any]] = [
            {"params": decaying},
            {"params": spared, "weight_decay": 0.0},
        ]
        # On a GPU every step is taken as if it were being recorded, and torch would warn of it.
        warnings.filterwarnings("ignore", "This instance was constructed with capturable")
        self.adam = torch.optim.AdamW(
            [group | {"lr": self.rate} for group in groups if group["params"]],
            eps=1e-6 if recipe.bert_adam else 1e-8,
            weight_decay=recipe.weight_decay,
            fused=True,
            capturable=device.type == "cuda",
        )
        for weight in weights.values():
            self.adam.state[weight] = {
                "step": torch.full((), float(LONG_AGO * recipe.bert_adam), device=device),
                "exp_avg": torch.zeros_like(weight),
                "exp_avg_sq": torch.zeros_like(weight),
            }

    def set_rate(self, step: int) -> None:
        progress, warm_up = step / self.steps, self.recipe.warm_up_share
        share = progress / warm_up if progress < warm_up else (1 - progress) / (1 - warm_up)
        self.rate.fill_(self.recipe.learning_rate * share)

    def step(self) -> None:
        gradients = [each.grad for each in self.weights.values() if each.grad is not None]
        norm = nn.utils.get_total_norm(gradients, foreach=True)
        # The fused kernel divides by this as it reads, which saves clipping a pass over memory.
        vars(self.adam)["grad_scale"] = (norm / self.recipe.max_gradient_norm).clamp(min=1)
        self.adam.step()

    def state(self) -> dict[str, Tensor]:
        """The tensors themselves, so that copying into them restores it."""
        return {
            f"{name}/{kind}": tensor
            for name, weight in self.weights.items()
            for kind, tensor in {"weight": weight.data, **self.adam.state[weight]}.items()
        }
