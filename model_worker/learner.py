"""One training step, as fast as the hardware allows."""

from collections.abc import Sequence
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from annotation.evaluation.examples import Example
from annotation.evaluation.recipes import Recipe
from annotation.formats.feature_store import Features
from model_worker.batches import Batcher
from model_worker.checkpoint import Checkpoint
from model_worker.graphs import Replayer
from model_worker.hardware import Hardware
from model_worker.model import Batch, Both, in_turn
from model_worker.optimizer import Optimizer


class Learner:
    """The weights stay float32. In bfloat16, a working copy of them computes the gradients:
    that spares each step the hundreds of conversions which autocast would make."""

    def __init__(
        self, start: Checkpoint, features: Features, recipe: Recipe, steps: int, on: Hardware
    ) -> None:
        self.recipe = recipe
        self.labels = {answer: label for label, answer in enumerate(start.answers)}
        self.model = self.working = start.model.to(on.device)
        if on.learning != torch.float32:
            self.working = deepcopy(self.model).to(on.learning)
            for weight in _learnt(self.model).values():
                weight.grad = torch.zeros_like(weight)
        self.optimizer = Optimizer(_learnt(self.model), recipe, steps)
        self.weights = list(_learnt(self.model).values())
        self.copies = list(_learnt(self.working).values())
        self.loss = torch.zeros((), device=on.device)
        replaying = on.is_gpu and recipe.cuda_graphs
        self.batcher = Batcher(self.model.config, start.tokenizer, features, on.device, replaying)
        self.replayer = Replayer() if replaying else None

    def learn(self, examples: Sequence[Example], step: int) -> None:
        if not self.working.training:
            self.working.train()
        labels = self.batcher.tensor(np.array([self.labels[each.answer] for each in examples]))
        self.optimizer.set_rate(step)
        if self.replayer:
            self.replayer(self._step, self.batcher(examples), labels)
        else:
            self._step(self.batcher(examples), labels)

    def take_loss(self) -> float:
        """The sum over the steps since the last call. It waits for the GPU, so call it seldom."""
        loss = self.loss.item()
        self.loss.zero_()
        return loss

    @torch.no_grad()
    def refresh_copy(self) -> None:
        if self.working is not self.model:
            torch._foreach_copy_(tuple(self.copies), tuple(self.weights))

    def _step(self, batch: Batch, labels: Tensor, both: Both = in_turn) -> None:
        loss = self._loss(self.working(batch, both), labels)
        loss.backward()
        self.loss += loss.detach()
        if self.working is not self.model:
            torch._foreach_copy_(_gradients(self.weights), _gradients(self.copies))
        self.optimizer.step()
        self.refresh_copy()
        for weight in self.copies:
            weight.grad = None

    def _loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        if not self.recipe.binary_loss:
            return cross_entropy(logits, labels, label_smoothing=self.recipe.label_smoothing)
        targets = torch.zeros_like(logits).scatter_(1, labels[:, None], 1.0)
        return binary_cross_entropy_with_logits(logits, targets) * logits.shape[1]


def _learnt(model: nn.Module) -> dict[str, nn.Parameter]:
    return {name: weight for name, weight in model.named_parameters() if weight.requires_grad}


def _gradients(weights: Sequence[Tensor]) -> list[Tensor]:
    return [weight.grad for weight in weights if weight.grad is not None]
