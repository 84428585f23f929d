"""A cheap update for the table of word pieces.

Italian questions use about 3% of mBERT's pieces. Adam moves no row that never had a gradient, so
leaving the others out changes nothing but their weight decay.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from annotation.chunking import chunks
from annotation.evaluation.examples import Example
from model_worker.batches import Batcher
from model_worker.model import Lxmert

TABLE = "language.tokens.weight"


class UsedRows(nn.Module):
    """Stands in for the table while a model learns. It knows only the pieces in `used`."""

    def __init__(self, table: Tensor, used: Tensor) -> None:
        super().__init__()
        self.table, self.used = table.detach().cpu(), used
        self.weight = nn.Parameter(self.table[used])
        slots = torch.zeros(len(table), dtype=torch.long)
        slots[used] = torch.arange(len(used))
        self.slots = nn.Buffer(slots, persistent=False)

    def forward(self, tokens: Tensor) -> Tensor:
        return nn.functional.embedding(self.slots[tokens], self.weight)


def used_pieces(batcher: Batcher, examples: Sequence[Example]) -> Tensor:
    """This also refuses a question that is too long now, and not hours into training."""
    used = np.zeros(batcher.config.word_pieces, bool)
    for some in chunks({each.question: each for each in examples}.values(), 10_000):
        used[np.concatenate(batcher.tokens(some))] = True
    return torch.from_numpy(np.flatnonzero(used))


def learn_only(model: Lxmert, used: Tensor) -> None:
    model.language.tokens = UsedRows(model.get_parameter(TABLE), used)


def whole_weights(model: Lxmert) -> dict[str, Tensor]:
    weights, rows = model.state_dict(), model.language.tokens
    if isinstance(rows, UsedRows):
        weights[TABLE] = rows.table.index_copy(0, rows.used, weights[TABLE].cpu())
    return weights
