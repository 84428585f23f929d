"""How a recipe turns a loss into new weights."""

import torch
from torch import Tensor, nn

from annotation.recipes import Recipe


class Optimizer:
    """AdamW with clipped gradients, at a rate that warms up and then falls in a straight line."""

    def __init__(self, model: nn.Module, recipe: Recipe, steps: int) -> None:
        self.weights = list(model.parameters())
        self.max_gradient_norm = recipe.max_gradient_norm
        matrices = [weight for weight in self.weights if weight.ndim > 1]
        biases_and_gains = [weight for weight in self.weights if weight.ndim == 1]
        self.adam = torch.optim.AdamW(
            matrices, lr=recipe.learning_rate, weight_decay=recipe.weight_decay, fused=True
        )
        self.adam.add_param_group({"params": biases_and_gains, "weight_decay": 0.0})
        warm_up = int(steps * recipe.warm_up_share)
        self.schedule = torch.optim.lr_scheduler.LambdaLR(
            self.adam,
            lambda step: min((step + 1) / (warm_up + 1), (steps - step) / (steps - warm_up)),
        )

    def step(self, loss: Tensor) -> None:
        loss.backward()
        nn.utils.clip_grad_norm_(self.weights, self.max_gradient_norm, foreach=True)
        self.adam.step()
        self.adam.zero_grad()
        self.schedule.step()
