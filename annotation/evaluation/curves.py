"""What a training has shown so far. A worker writes it as it goes, and pages read it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self, TypedDict

FILE = "curves.json"


class Epoch(TypedDict):
    epoch: int  # counted from 1
    loss: float
    valid_accuracy: float  # from 0 to 1


@dataclass
class Curves:
    steps: int = 0  # in all
    steps_an_epoch: int = 0
    losses: list[tuple[int, float]] = field(default_factory=list)  # a step, and the mean up to it
    epochs: list[Epoch] = field(default_factory=list)

    @property
    def step(self) -> int:
        return self.losses[-1][0] if self.losses else 0

    @property
    def best(self) -> Epoch:
        """A tie goes to the later epoch, which has learnt more than a small split can show."""
        return max(reversed(self.epochs), key=lambda entry: entry["valid_accuracy"])

    def end_epoch(self, valid_accuracy: float) -> Epoch:
        start = len(self.epochs) * self.steps_an_epoch
        starts = [0, *(step for step, _ in self.losses)]
        spans = zip(starts, self.losses, strict=False)
        total = sum((end - since) * loss for since, (end, loss) in spans if end > start)
        loss = total / self.steps_an_epoch
        self.epochs.append(
            {"epoch": len(self.epochs) + 1, "loss": loss, "valid_accuracy": valid_accuracy}
        )
        return self.epochs[-1]

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            return cls(**json.loads((folder / FILE).read_bytes()))
        except FileNotFoundError:
            return cls()
