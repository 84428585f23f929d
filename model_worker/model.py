"""LXMERT (Tan and Bansal, 2019) with its question answering head.

Shapes: B questions of T tokens, about P photos of R regions with F features each; D is the width.
"""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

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


class Batch(NamedTuple):
    """The model's input. A mask is False at padding."""

    tokens: Tensor  # (B, T)
    token_mask: Tensor  # (B, T)
    photo_rows: Tensor  # (B,) which of the P photos each question is about
    features: Tensor  # (P, R, F)
    boxes: Tensor  # (P, R, 4)
    region_mask: Tensor  # (P, R)


def _attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, dropout: float) -> Tensor:
    # On a CPU, this kernel's backward pass is several times slower in bfloat16 than in float32.
    if query.is_cpu:
        query, key, value = query.float(), key.float(), value.float()
    with torch.autocast("cpu", enabled=False):
        return scaled_dot_product_attention(query, key, value, mask, dropout)


class Attention(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.heads = config.heads
        self.attention_dropout = config.attention_dropout
        self.query = nn.Linear(config.width, config.width)
        self.key = nn.Linear(config.width, config.width)
        self.value = nn.Linear(config.width, config.width)
        self.out = nn.Linear(config.width, config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.norm = nn.LayerNorm(config.width, NORM_EPSILON)

    def forward(self, x: Tensor, context: Tensor, context_mask: Tensor) -> Tensor:
        attended = _attend(
            self._by_head(self.query(x)),  # (B, heads, N, D / heads)
            self._by_head(self.key(context)),  # (B, heads, M, D / heads)
            self._by_head(self.value(context)),
            context_mask[:, None, None, :],  # (B, 1, 1, M)
            self.attention_dropout if self.training else 0.0,
        )
        attended = attended.transpose(1, 2).flatten(2)  # (B, N, D)
        return self.norm(x + self.dropout(self.out(attended)))

    def _by_head(self, x: Tensor) -> Tensor:
        return x.unflatten(2, (self.heads, -1)).transpose(1, 2)


class Layer(nn.Module):
    """BERT's layer: self-attention, then a feed-forward network."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.attention = Attention(config)
        self.up = nn.Linear(config.width, config.feed_forward_width)
        self.down = nn.Linear(config.feed_forward_width, config.width)
        self.dropout = nn.Dropout(config.dropout)
        self.norm = nn.LayerNorm(config.width, NORM_EPSILON)

    def forward(self, x: Tensor, mask: Tensor, first_only: bool = False) -> Tensor:
        x = self.attention(x[:, :1] if first_only else x, x, mask)
        return self.norm(x + self.dropout(self.down(gelu(self.up(x)))))


class LanguageEncoder(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.tokens = nn.Embedding(config.word_pieces, config.width)
        self.positions = nn.Embedding(config.max_tokens, config.width)
        self.segments = nn.Embedding(2, config.width)  # BERT has two; a question is the first
        self.norm = nn.LayerNorm(config.width, NORM_EPSILON)
        self.dropout = nn.Dropout(config.dropout)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.language_layers))
        for table in (self.tokens, self.positions, self.segments):
            nn.init.normal_(table.weight, std=0.02)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        places = self.positions.weight[: tokens.shape[1]] + self.segments.weight[0]  # (T, D)
        words = self.dropout(self.norm(self.tokens(tokens) + places))  # (B, T, D)
        for layer in self.layers:
            words = layer(words, mask)
        return words


class ObjectEncoder(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.features = nn.Linear(config.feature_dimensions, config.width)
        self.features_norm = nn.LayerNorm(config.width, NORM_EPSILON)
        self.boxes = nn.Linear(4, config.width)
        self.boxes_norm = nn.LayerNorm(config.width, NORM_EPSILON)
        self.dropout = nn.Dropout(config.dropout)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.object_layers))

    def forward(self, features: Tensor, boxes: Tensor, mask: Tensor) -> Tensor:
        what = self.features_norm(self.features(features).float())  # (P, R, D)
        where = self.boxes_norm(self.boxes(boxes).float())  # (P, R, D)
        regions = self.dropout((what + where) / 2)
        for layer in self.layers:
            regions = layer(regions, mask)
        return regions


class CrossLayer(nn.Module):
    """Words attend to regions and regions to words, with the same weights, then to themselves."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.across = Attention(config)
        self.words = Layer(config)
        self.regions = Layer(config)

    def forward(
        self, words: Tensor, word_mask: Tensor, regions: Tensor, region_mask: Tensor, last: bool
    ) -> tuple[Tensor, Tensor]:
        seeing = self.across(words, regions, region_mask)  # (B, T, D)
        # After the last layer, nothing reads the regions or any word but the first.
        if not last:
            regions = self.regions(self.across(regions, words, word_mask), region_mask)  # (B, R, D)
        return self.words(seeing, word_mask, first_only=last), regions


class Lxmert(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.language = LanguageEncoder(config)
        self.objects = ObjectEncoder(config)
        self.cross = nn.ModuleList(CrossLayer(config) for _ in range(config.cross_layers))
        self.pooler = nn.Linear(config.width, config.width)
        self.head = nn.Sequential(
            nn.Linear(config.width, 2 * config.width),
            nn.GELU(),
            nn.LayerNorm(2 * config.width, NORM_EPSILON),
            nn.Linear(2 * config.width, config.answers),
        )

    def forward(self, batch: Batch) -> Tensor:
        words = self.language(batch.tokens, batch.token_mask)  # (B, T, D)
        photos = self.objects(batch.features, batch.boxes, batch.region_mask)  # (P, R, D)
        regions = photos.index_select(0, batch.photo_rows)  # (B, R, D)
        region_mask = batch.region_mask[batch.photo_rows]  # (B, R)
        for layer in self.cross:
            last = layer is self.cross[-1]
            words, regions = layer(words, batch.token_mask, regions, region_mask, last)
        pooled = torch.tanh(self.pooler(words[:, 0]))  # (B, D)
        return self.head(pooled)  # (B, answers)
