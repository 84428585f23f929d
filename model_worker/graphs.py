"""Replaying a training step on a GPU.

At 32 questions a step is over a thousand kernels, most of them shorter than the time that Python
takes to launch one. A CUDA graph launches them all at once, and runs words beside regions.
"""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves

from model_worker.model import Batch, Both, Branch

MAX_SHAPES = 64
Step = Callable[[Batch, Tensor, Both], None]


class Replayer:
    """Runs `step` plainly the first time that it sees a shape, and records it the second time.

    `step` must leave its results in tensors that were made beforehand. It is not kept here: in a
    cycle, old graphs would be collected at some later moment, which may be during a recording.
    """

    def __init__(self) -> None:
        self.main, self.side = torch.cuda.Stream(), torch.cuda.Stream()
        self.pool = torch.cuda.graph_pool_handle()
        self.inputs: dict[tuple[object, ...], tuple[Batch, Tensor]] = {}
        self.graphs: dict[tuple[object, ...], torch.cuda.CUDAGraph] = {}

    def __call__(self, step: Step, batch: Batch, labels: Tensor) -> None:
        shape = tuple(None if each is None else each.shape for each in batch)
        if shape not in self.inputs:
            if len(self.inputs) < MAX_SHAPES:
                self.inputs[shape] = batch, labels
            self._run_plainly(step, batch, labels)
            return
        kept_batch, kept_labels = self.inputs[shape]
        for kept, new in zip((*kept_batch, kept_labels), (*batch, labels), strict=True):
            if kept is not None and new is not None:
                kept.copy_(new)
        if shape not in self.graphs:
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, self.pool, self.main):
                step(kept_batch, kept_labels, self._side_by_side)
            self.graphs[shape] = graph
        self.graphs[shape].replay()

    def _run_plainly(self, step: Step, batch: Batch, labels: Tensor) -> None:
        """On the streams that will record, so that the libraries set themselves up for those."""
        self.main.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.main):
            step(batch, labels, self._side_by_side)
        torch.cuda.synchronize()

    def _side_by_side(self, first: Branch, second: Branch) -> tuple[Tensor, Tensor]:
        """The backward pass follows each operation onto its stream by itself."""
        self.side.wait_stream(self.main)
        with torch.cuda.stream(self.side):
            aside = second()
        here = first()
        self.main.wait_stream(self.side)
        # Or their memory would be handed out again while the other stream still reads it.
        aside.record_stream(self.main)
        for argument in tree_leaves(second.args):
            if isinstance(argument, Tensor):
                argument.record_stream(self.side)
        return here, aside
