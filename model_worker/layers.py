"""The layers that LXMERT is made of.

Shapes: B sequences of at most L places; D is the width. States are either padded, (B, L, D), or
packed, (N, D), with only the N places that are not padding. Nothing but attention cares which.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, linear, scaled_dot_product_attention

NORM_EPSILON = 1e-12


@dataclass(frozen=True)
class ModelConfig:
    """The defaults are the published model's."""

    word_pieces: int
    answers: int
    feature_dimensions: int = 2048
    max_tokens: int = 512
    width: int = 768
    heads: int = 12
    feed_forward_width: int = 3072
    language_layers: int = 9
    object_layers: int = 5
    cross_layers: int = 5
    dropout: float = 0.1
    attention_dropout: float = 0.1
    blind: bool = False  # a blind model is given one blank region in place of any photo


class Layout(NamedTuple):
    """Where the padding of some sequences is."""

    bias: Tensor | None = None  # (B, 1, 1, L), minus infinity at padding; None if there is none
    rows: Tensor | None = None  # (N,) the places among B * L of packed states; None if padded

    @classmethod
    def of(cls, mask: Tensor | None, rows: Tensor | None, dtype: torch.dtype) -> Self:
        return cls(None if mask is None else mask[:, None, None].to(dtype).log(), rows)

    def pack(self, x: Tensor) -> Tensor:
        return x if self.rows is None else x.flatten(0, 1).index_select(0, self.rows)

    def spread(self, x: Tensor) -> Tensor:
        if self.rows is None or self.bias is None:
            return x
        count, length = self.bias.shape[0], self.bias.shape[3]
        padded = x.new_zeros(count * length, x.shape[1]).index_copy_(0, self.rows, x)
        return padded.unflatten(0, (count, length))


class Attention(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.qkv = nn.Linear(config.width, 3 * config.width)
        self.out = nn.Linear(config.width, config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.norm = nn.LayerNorm(config.width, NORM_EPSILON)

    def by_head(self, projected: Tensor) -> list[Tensor]:
        """(B, L, n * D) to n tensors of (B, heads, L, D / heads)."""
        shape = (-1, self.config.heads, self.config.width // self.config.heads)
        return [part.transpose(1, 2) for part in projected.unflatten(2, shape).unbind(2)]

    def keys_and_values(self, x: Tensor) -> Tensor:
        width = self.config.width
        return linear(x, self.qkv.weight[width:], self.qkv.bias[width:])

    def forward(
        self, x: Tensor, layout: Layout, query: Tensor, memory: list[Tensor], bias: Tensor | None
    ) -> Tensor:
        """Add to `x` what its queries find in `memory`, which is keys and values."""
        # On a CPU, this kernel's backward pass is several times slower in bfloat16.
        dtype = torch.float32 if x.is_cpu and self.training else query.dtype
        key, value = memory
        found = scaled_dot_product_attention(
            query.to(dtype),
            key.to(dtype),
            value.to(dtype),
            None if bias is None else bias.to(dtype),
            self.config.attention_dropout if self.training else 0.0,
        )
        found = layout.pack(found.to(x.dtype).transpose(1, 2).flatten(2))
        return self.norm(x + self.dropout(self.out(found)))


class Layer(nn.Module):
    """BERT's layer: self-attention, then a feed-forward network."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.attention = Attention(config)
        self.up = nn.Linear(config.width, config.feed_forward_width)
        self.down = nn.Linear(config.feed_forward_width, config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.norm = nn.LayerNorm(config.width, NORM_EPSILON)

    def forward(self, x: Tensor, layout: Layout, first_only: bool = False) -> Tensor:
        query, *memory = self.attention.by_head(layout.spread(self.attention.qkv(x)))
        if first_only:
            first = layout.spread(x)[:, :1]  # (B, 1, D)
            x = self.attention(first, Layout(), query[:, :, :1], memory, layout.bias)
        else:
            x = self.attention(x, layout, query, memory, layout.bias)
        return self.norm(x + self.dropout(self.down(gelu(self.up(x)))))
