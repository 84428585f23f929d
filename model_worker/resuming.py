"""What a training keeps on disk, so that it can be killed at any moment and go on."""

import json
import shutil
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from annotation.durable import replacing, sync_tree
from annotation.evaluation import curves as curve_files
from annotation.evaluation.curves import Curves
from model_worker.checkpoint import Checkpoint
from model_worker.learner import Learner

STATE = "state.safetensors"


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        for unfinished in folder.glob("*.part"):
            unfinished.unlink()

    def epoch_folder(self, epoch: int) -> Path:
        return self.folder / f"epoch-{epoch}"

    def show(self, curves: Curves) -> None:
        with replacing(self.folder / curve_files.FILE) as path:
            path.write_text(curves.to_json())

    def save(self, learner: Learner, checkpoint: Checkpoint, curves: Curves) -> None:
        """An earlier best epoch goes only once the state no longer points to it."""
        if curves.epochs and curves.best["epoch"] * curves.steps_an_epoch == curves.step:
            checkpoint.save(self.epoch_folder(curves.best["epoch"]))
            sync_tree(self.folder)
        tensors = learner.optimizer.state() | {"random/cpu": torch.get_rng_state()}
        if learner.loss.is_cuda:
            tensors["random/cuda"] = torch.cuda.get_rng_state()
        with replacing(self.folder / STATE) as path:
            save_file(tensors, path, {"curves": curves.to_json()})
        for folder in self.folder.glob("epoch-*") if curves.epochs else ():
            if folder != self.epoch_folder(curves.best["epoch"]):
                shutil.rmtree(folder)

    def restore(self, learner: Learner) -> Curves | None:
        if not (self.folder / STATE).exists():
            return None
        with safe_open(self.folder / STATE, "pt") as saved:
            for name, tensor in learner.optimizer.state().items():
                tensor.copy_(saved.get_tensor(name))
            learner.refresh_copy()
            torch.set_rng_state(saved.get_tensor("random/cpu"))
            if learner.loss.is_cuda and "random/cuda" in saved.keys():  # noqa: SIM118 - no dict
                torch.cuda.set_rng_state(saved.get_tensor("random/cuda"))
            return Curves(**json.loads(saved.metadata()["curves"]))
