"""Training a model on examples, and keeping its best epoch."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import torch

from annotation.errors import Refused
from annotation.evaluation.curves import Curves
from annotation.evaluation.examples import Example
from annotation.evaluation.recipes import Recipe
from annotation.formats.feature_store import FeatureStore
from annotation.progress import Progress
from model_worker import beginnings, graph_trial, used_rows
from model_worker.batches import Batcher, shuffled
from model_worker.checkpoint import Checkpoint
from model_worker.hardware import best_hardware
from model_worker.inference import Answerer
from model_worker.learner import Learner
from model_worker.resuming import Workspace

CURVE_POINTS = 300
CHECKPOINT_SECONDS = 600


class Trained(NamedTuple):
    folder: Path  # the best epoch's
    curves: Curves
    device: str
    weights: list[str]  # where they came from


@dataclass(frozen=True)
class Training:
    train: Sequence[Example]
    valid: Sequence[Example]
    features: FeatureStore
    recipe: Recipe
    seed: int = 0
    blind: bool = False
    earlier: Path | None = None  # the folder of a run to continue

    def run(self, folder: Path, progress: Progress) -> Trained:
        """Works in `folder`, and goes on from the checkpoint that it finds there."""
        if not self.train or not self.valid:
            raise Refused("Training needs at least one training item and one validation item.")
        progress.stage("Building the model")
        hardware, workspace = best_hardware(), Workspace(folder)
        checkpoint, account = self._begin()
        for line in account:
            progress.log(line)
        epochs = self.recipe.epochs(len(self.train))
        steps_an_epoch = math.ceil(len(self.train) / self.recipe.batch_size)
        curves = Curves(epochs * steps_an_epoch, steps_an_epoch)
        recipe = self.recipe
        if hardware.is_gpu and recipe.cuda_graphs and (cause := graph_trial.objection()):
            progress.log(f"Training without CUDA graphs, which failed their trial. {cause}")
            recipe = replace(recipe, cuda_graphs=False)
        learner = Learner(checkpoint, self.features, recipe, curves.steps, hardware)
        if resumed := workspace.restore(learner):
            curves = resumed
            progress.log(f"Going on from the checkpoint at step {curves.step:,}.")
        progress.stage("Training", curves.steps - curves.step)

        while len(curves.epochs) < epochs:
            self._learn_epoch(learner, checkpoint, curves, workspace, progress)
            entry = curves.end_epoch(self._accuracy(Answerer(checkpoint, hardware), progress))
            workspace.save(learner, checkpoint, curves)
            workspace.show(curves)
            line = "Epoch {epoch} of {0}: loss {loss:.3f}, validation {valid_accuracy:.1%}"
            progress.log(line.format(epochs, **entry))
        return Trained(workspace.epoch_folder(curves.best["epoch"]), curves, hardware.name, account)

    def _begin(self) -> beginnings.Beginning:
        torch.manual_seed(self.seed)
        examples = [*self.train, *self.valid]
        answers = sorted({example.answer for example in examples})
        if self.earlier:
            start, account = beginnings.from_run(self.earlier, self.recipe, answers)
        else:
            questions = [example.question for example in self.train]
            start, account = beginnings.from_recipe(
                self.recipe, questions, answers, self.features.dimensions, self.blind
            )
        batcher = Batcher(start.model.config, start.tokenizer, self.features, torch.device("cpu"))
        used = used_rows.used_pieces(batcher, examples)
        if self.recipe.used_rows_only:
            used_rows.learn_only(start.model, used)
        return start, account

    def _learn_epoch(
        self,
        learner: Learner,
        checkpoint: Checkpoint,
        curves: Curves,
        workspace: Workspace,
        progress: Progress,
    ) -> None:
        epoch, size = len(curves.epochs), self.recipe.batch_size
        first, end = epoch * curves.steps_an_epoch, (epoch + 1) * curves.steps_an_epoch
        order = shuffled(self.train, self.recipe.group_size, f"{self.seed}/{epoch}")
        saved_at = time.monotonic()
        for step in range(curves.step, end):
            start = (step - first) * size
            learner.learn(order[start : start + size], step)
            progress.advance()
            done = step + 1
            due = done < end and time.monotonic() - saved_at >= CHECKPOINT_SECONDS
            if due or done == end or done % math.ceil(curves.steps / CURVE_POINTS) == 0:
                loss = learner.take_loss() / (done - curves.step)
                if not math.isfinite(loss):
                    raise Refused(f"The loss overflowed by step {done:,}. Lower learning_rate.")
                curves.losses.append((done, loss))
                workspace.show(curves)
            if due:
                workspace.save(learner, checkpoint, curves)
                saved_at = time.monotonic()

    def _accuracy(self, answerer: Answerer, progress: Progress) -> float:
        # Validation takes no steps, but a cancelled job must still be able to stop in it.
        answers = answerer(self.valid, self.features, lambda _: progress.advance(0))
        pairs = zip(answers, self.valid, strict=True)
        return sum(given == example.answer for given, example in pairs) / len(self.valid)
