"""The model in the terms of transformers' `LxmertForQuestionAnswering`."""

import re

from torch import Tensor
from transformers import LxmertConfig

from model_worker.model import Lxmert, ModelConfig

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


def transformers_config(config: ModelConfig) -> LxmertConfig:
    return LxmertConfig(
        vocab_size=config.word_pieces,
        num_qa_labels=config.answers,
        visual_feat_dim=config.feature_dimensions,
        max_position_embeddings=config.max_tokens,
        hidden_size=config.width,
        num_attention_heads=config.heads,
        intermediate_size=config.feed_forward_width,
        l_layers=config.language_layers,
        r_layers=config.object_layers,
        x_layers=config.cross_layers,
        hidden_dropout_prob=config.dropout,
        attention_probs_dropout_prob=config.attention_dropout,
    )


def transformers_weights(model: Lxmert) -> dict[str, Tensor]:
    return {_transformers_name(name): weight for name, weight in model.state_dict().items()}


def _transformers_name(name: str) -> str:
    for pattern, replacement in RENAMES:
        name = re.sub(pattern, replacement, name)
    return name
