"""LXMERT (Tan and Bansal, 2019) with its question answering head.

Shapes: B questions of T tokens, about P photos of R regions with F features each; D is the width.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from model_worker.layers import NORM_EPSILON, Attention, Layer, Layout, ModelConfig

# Not cuDNN's, which stops to make a plan for every new shape.
KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]

Branch = partial[Tensor]
Both = Callable[[Branch, Branch], tuple[Tensor, Tensor]]  # runs two independent computations


def in_turn(first: Branch, second: Branch) -> tuple[Tensor, Tensor]:
    return first(), second()


class Batch(NamedTuple):
    """The model's input. A mask is False at padding."""

    tokens: Tensor  # (B, T)
    token_mask: Tensor  # (B, T)
    photo_rows: Tensor  # (B,) which of the P photos each question is about
    features: Tensor  # (P, R, F)
    boxes: Tensor  # (P, R, 4)
    region_mask: Tensor | None  # (P, R); None if every photo has R regions
    token_rows: Tensor | None = None  # where token_mask is True, if only those are to be computed


class LanguageEncoder(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.tokens: nn.Module = nn.Embedding(config.word_pieces, config.width)
        self.positions = nn.Embedding(config.max_tokens, config.width)
        self.segments = nn.Embedding(2, config.width)  # BERT has two; a question is the first
        self.norm = nn.LayerNorm(config.width, NORM_EPSILON)
        self.dropout = nn.Dropout(config.dropout)
        self.layers = nn.ModuleList(Layer(config) for _ in range(config.language_layers))
        for table in (self.tokens, self.positions, self.segments):
            nn.init.normal_(table.get_parameter("weight"), std=0.02)

    def forward(self, tokens: Tensor, layout: Layout) -> Tensor:
        places = self.positions.weight[: tokens.shape[1]] + self.segments.weight[0]  # (T, D)
        words = self.dropout(self.norm(layout.pack(self.tokens(tokens) + places)))
        for layer in self.layers:
            words = layer(words, layout)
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

    def forward(self, features: Tensor, boxes: Tensor, layout: Layout) -> Tensor:
        dtype = self.boxes.weight.dtype
        what = self.features_norm(self.features(features.to(dtype)))  # (P, R, D)
        where = self.boxes_norm(self.boxes(boxes.to(dtype)))  # (P, R, D)
        regions = self.dropout((what + where) / 2)
        for layer in self.layers:
            regions = layer(regions, layout)
        return regions


class CrossLayer(nn.Module):
    """Words attend to regions and regions to words, with the same weights, then to themselves."""

    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.across = Attention(config)
        self.words = Layer(config)
        self.regions = Layer(config)


class Lxmert(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        self.language = LanguageEncoder(config)
        self.objects = ObjectEncoder(config)
        layers = [CrossLayer(config) for _ in range(config.cross_layers)]
        layers[-1].regions.requires_grad_(False)  # nothing reads it; transformers wants it there
        self.cross = nn.ModuleList(layers)
        self.pooler = nn.Linear(config.width, config.width)
        self.head = nn.Sequential(
            nn.Linear(config.width, 2 * config.width),
            nn.GELU(),
            nn.LayerNorm(2 * config.width, NORM_EPSILON),
            nn.Linear(2 * config.width, config.answers),
        )

    def forward(self, batch: Batch, both: Both = in_turn) -> Tensor:
        with sdpa_kernel(KERNELS):
            first_words = self._encode(batch, both)  # (B, D)
        pooled = torch.tanh(self.pooler(first_words.to(self.pooler.weight.dtype)))
        return self.head(pooled).float()  # (B, answers)

    def _encode(self, batch: Batch, both: Both) -> Tensor:
        dtype = self.language.norm.weight.dtype
        text = Layout.of(batch.token_mask, batch.token_rows, dtype)
        photo = Layout.of(batch.region_mask, None, dtype)
        words, regions = both(
            partial(self.language, batch.tokens, text),
            partial(self.objects, batch.features, batch.boxes, photo),  # (P, R, D)
        )
        scene = Layout(None if photo.bias is None else photo.bias[batch.photo_rows])
        for index, layer in enumerate(self.cross):
            assert isinstance(layer, CrossLayer)
            across, last = layer.across, index == len(self.cross) - 1
            # After the last layer, nothing reads the regions or any word but the first.
            shown = across.keys_and_values(regions) if last else across.qkv(regions)
            if index == 0:  # only from here on does each question need its own copy of its photo
                shown, regions = (x.index_select(0, batch.photo_rows) for x in (shown, regions))
            of_regions = across.by_head(shown)
            query, *of_words = across.by_head(text.spread(across.qkv(words)))
            words = across(words, text, query, of_regions[-2:], scene.bias)
            if not last:
                regions = across(regions, scene, of_regions[0], of_words, text.bias)  # (B, R, D)
                words, regions = both(
                    partial(layer.words, words, text), partial(layer.regions, regions, scene)
                )
        return self.cross[-1].get_submodule("words")(words, text, first_only=True)[:, 0]
