"""The model in the terms of transformers' `LxmertForQuestionAnswering`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import torch
from torch import Tensor

from model_worker.layers import ModelConfig

# Applied in order, each to the result of those above it.
RENAMES = (
    (r"\.across\.(query|key|value)\.", r".visual_attention.att.\1."),
    (r"\.across\.out\.", ".visual_attention.output.dense."),
    (r"\.across\.norm\.", ".visual_attention.output.LayerNorm."),
    (r"\.attention\.(query|key|value)\.", r".attention.self.\1."),
    (r"\.attention\.out\.", ".attention.output.dense."),
    (r"\.attention\.norm\.", ".attention.output.LayerNorm."),
    (r"^language\.tokens\.", "lxmert.embeddings.word_embeddings."),
    (r"^language\.positions\.", "lxmert.embeddings.position_embeddings."),
    (r"^language\.segments\.", "lxmert.embeddings.token_type_embeddings."),
    (r"^language\.norm\.", "lxmert.embeddings.LayerNorm."),
    (r"\.up\.", ".intermediate.dense."),
    (r"\.down\.", ".output.dense."),
    (r"\.norm\.", ".output.LayerNorm."),
    (r"\.words\.", ".lang."),
    (r"\.regions\.", ".visn."),
    (r"\.(lang|visn)\.attention\.", r".\1_self_att."),
    (r"\.(lang|visn)\.intermediate\.", r".\1_inter."),
    (r"\.(lang|visn)\.output\.", r".\1_output."),
    (r"^language\.layers\.", "lxmert.encoder.layer."),
    (r"^objects\.features\.", "lxmert.encoder.visn_fc.visn_fc."),
    (r"^objects\.features_norm\.", "lxmert.encoder.visn_fc.visn_layer_norm."),
    (r"^objects\.boxes\.", "lxmert.encoder.visn_fc.box_fc."),
    (r"^objects\.boxes_norm\.", "lxmert.encoder.visn_fc.box_layer_norm."),
    (r"^objects\.layers\.", "lxmert.encoder.r_layers."),
    (r"^cross\.", "lxmert.encoder.x_layers."),
    (r"^pooler\.", "lxmert.pooler.dense."),
    (r"^head\.", "answer_head.logit_fc."),
)
SIZES = {
    "word_pieces": "vocab_size",
    "answers": "num_qa_labels",
    "feature_dimensions": "visual_feat_dim",
    "max_tokens": "max_position_embeddings",
    "width": "hidden_size",
    "heads": "num_attention_heads",
    "feed_forward_width": "intermediate_size",
    "language_layers": "l_layers",
    "object_layers": "r_layers",
    "cross_layers": "x_layers",
    "dropout": "hidden_dropout_prob",
    "attention_dropout": "attention_probs_dropout_prob",
    "blind": "blind",
}


def transformers_config(config: ModelConfig) -> dict[str, Any]:
    return {theirs: getattr(config, ours) for ours, theirs in SIZES.items()}


def our_config(config: Mapping[str, Any]) -> ModelConfig:
    return ModelConfig(**{ours: config[theirs] for ours, theirs in SIZES.items()})


def transformers_names(name: str) -> list[str]:
    """Three for a projection, which is one matrix here and a query, a key and a value there."""
    names = [name.replace("qkv", part) for part in ("query", "key", "value")]
    for pattern, replacement in RENAMES:
        names = [re.sub(pattern, replacement, each) for each in names]
    return list(dict.fromkeys(names))


def transformers_weights(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Copies, on the CPU."""
    converted = {}
    for name, weight in weights.items():
        names = transformers_names(name)
        for theirs, part in zip(names, weight.chunk(len(names)), strict=True):
            converted[theirs] = part.to("cpu", copy=True)
    return converted


def our_weights(names: Iterable[str], theirs: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {name: torch.cat([theirs[each] for each in transformers_names(name)]) for name in names}
