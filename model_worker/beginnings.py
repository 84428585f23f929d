"""The model that a training starts from, with an account of where its weights came from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import torch
from torch import nn

from annotation.evaluation.recipes import Recipe
from model_worker.checkpoint import Checkpoint
from model_worker.interchange import SIZES, transformers_names
from model_worker.layers import ModelConfig
from model_worker.model import Lxmert
from model_worker.tokenizer import MAX_TOKENS, learn_tokenizer

if TYPE_CHECKING:
    from model_worker.pretrained import Pretrained

PARTS = {
    "language": "Language encoder",
    "objects": "Object encoder",
    "cross": "Cross-modal encoder",
    "pooler": "Pooler",
    "head": "Answer head",
}
Beginning = tuple[Checkpoint, list[str]]


def from_recipe(
    recipe: Recipe, questions: Sequence[str], answers: list[str], dimensions: int, blind: bool
) -> Beginning:
    sources = _sources(recipe)
    if language := sources.get("language"):
        tokenizer = language.tokenizer()
        pieces, max_tokens = language.config.vocab_size, language.config.max_position_embeddings
    else:
        tokenizer = learn_tokenizer(questions, recipe.word_pieces)
        pieces, max_tokens = tokenizer.get_vocab_size(), MAX_TOKENS
    sizes = {name: value for name, value in vars(recipe).items() if name in SIZES}
    sizes |= {"word_pieces": pieces, "max_tokens": max_tokens, "feature_dimensions": dimensions}
    model = Lxmert(ModelConfig(answers=len(answers), blind=blind, **sizes))
    if sources:
        model.apply(initialise_as_bert)
    account = [
        f"{title}: {sources[part].fill(model, part) if part in sources else _random(model, part)}."
        for part, title in PARTS.items()
    ]
    account += dict.fromkeys(source.leftovers() for source in sources.values())
    return Checkpoint(model, tokenizer, answers), account


def from_run(folder: Path, recipe: Recipe, answers: list[str]) -> Beginning:
    """An answer that both vocabularies have keeps its row of the head, wherever it now stands."""
    earlier = Checkpoint.load(folder)
    dropouts = {"dropout": recipe.dropout, "attention_dropout": recipe.attention_dropout}
    config = replace(earlier.model.config, answers=len(answers), **dropouts)  # type: ignore[arg-type]
    model, weights = Lxmert(config), earlier.model.state_dict()
    old_label = {answer: label for label, answer in enumerate(earlier.answers)}
    kept = {label: old_label[each] for label, each in enumerate(answers) if each in old_label}
    for name in ("head.3.weight", "head.3.bias"):
        # A new answer starts as the average one, so that it is never the likeliest by chance.
        rows = weights[name].mean(0).expand_as(model.get_parameter(name)).clone()
        rows[list(kept)] = weights[name][list(kept.values())]
        weights[name] = rows
    model.load_state_dict(weights)
    account = (
        f"Every tensor comes from the earlier run. Answers: {len(kept):,} kept, "
        f"{len(answers) - len(kept):,} new, {len(old_label) - len(kept):,} dropped."
    )
    return Checkpoint(model, earlier.tokenizer, answers), [account]


@torch.no_grad()
def initialise_as_bert(module: nn.Module) -> None:
    if isinstance(module, nn.Linear):
        module.weight.normal_(std=0.02)
        module.bias.zero_()


def _sources(recipe: Recipe) -> dict[str, "Pretrained"]:
    """By the part of the model that each gives."""
    settings = {"objects": "lxmert", "language": "language_model"}
    if recipe.keep_cross:
        settings |= {"cross": "lxmert", "pooler": "lxmert"}
    loaded: dict[str, Pretrained] = {}
    sources = {}
    for part, setting in settings.items():
        if name := getattr(recipe, setting):
            from model_worker import pretrained  # transformers takes seconds to import

            loaded[name] = loaded.get(name) or pretrained.Pretrained.load(name, setting)
            sources[part] = loaded[name]
    return sources


def _random(model: Lxmert, part: str) -> str:
    names = [name for name in model.state_dict() if name.startswith(part)]
    return f"{sum(len(transformers_names(name)) for name in names)} random tensors"
