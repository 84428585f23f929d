"""Converts a transformers model for CTranslate2, and checks that it is still the same model."""

import json
import math
from pathlib import Path
from typing import Any

import ctranslate2
import torch
from ctranslate2.converters import TransformersConverter

from translation_worker.ctranslate_search import NOTES, CTranslateSearch
from translation_worker.pretrained import Pretrained, forced_opening, load_pretrained
from translation_worker.search import Request
from translation_worker.tokenizing import Tokens
from translation_worker.torch_search import TorchSearch

SENTENCE = "Is the dog on the table?"
TOLERANCE = 0.5  # A token's typical error in log probability. Rounding to int8 stays far below.


class LoadedConverter(TransformersConverter):
    """Takes a network that was loaded safely, and perhaps changed since."""

    def __init__(self, source: str, pretrained: Pretrained) -> None:
        super().__init__(source)
        self.pretrained = pretrained

    def load_model(self, *_: object, **__: object) -> Any:
        return self.pretrained.network

    def load_tokenizer(self, *_: object, **__: object) -> Any:
        return self.pretrained.tokenizer


@torch.no_grad()
def convert(model: str, folder: Path, device: str) -> bool:
    """Fill the folder. False if CTranslate2 does not know the architecture, or gets it wrong."""
    network, tokenizer = pretrained = load_pretrained(model)
    kind = network.config.model_type
    source, target, expected = _sample(TorchSearch(pretrained))
    if kind == "marian":
        _start_from_zero(network)
    if "t5" in kind:
        _even_out_activations(network)
    try:
        converter = LoadedConverter(network.name_or_path, pretrained)
        converter.convert(str(folder), quantization=_precision(kind, device), force=True)
    except (AttributeError, KeyError, NotImplementedError, ValueError):
        return False
    if not (folder / "shared_vocabulary.json").exists():
        return False
    tokenizer.save_pretrained(folder)
    if pruned := kind == "marian":
        (folder / "vmap.txt").write_text("\t" + " ".join(_target_pieces(tokenizer)), "utf-8")
    tokens = {"end": tokenizer.eos_token_id, "unknown": tokenizer.unk_token_id}
    notes = tokens | {"opening": forced_opening(network), "pruned": pruned}
    (folder / NOTES).write_text(json.dumps(notes))
    [found] = CTranslateSearch(folder, device).log_probabilities(source, [target])
    allowed = TOLERANCE * math.sqrt(len(found))
    return len(found) == len(expected) and math.dist(found, expected) < allowed


def _sample(search: TorchSearch) -> tuple[Tokens, Tokens, list[float]]:
    """A source, its translation, and the log probabilities that a conversion has to keep."""
    [source] = search.codec.sources([SENTENCE])
    [[found]] = search.run([[Request(source, [], 3 * len(source))]], 1)
    target = found.tokens if found else search.codec.starts([SENTENCE])[0]
    return source, target, search.log_probabilities(source, [target])[0]


def _start_from_zero(network: Any) -> None:
    """CTranslate2 takes the start's embedding to be zero, which it is not after most training."""
    decoder = network.get_decoder()
    start = decoder.embed_tokens.weight[network.config.decoder_start_token_id]
    decoder.embed_positions.weight[0] += start * decoder.embed_scale


def _even_out_activations(network: Any) -> None:
    """Move half of each normalisation's gains into the weights that follow it.

    The network computes the same, but its few huge activations no longer set the scale of int8.
    """
    network.lm_head.weight = torch.nn.Parameter(network.lm_head.weight.clone())
    groups = [(network.decoder.final_layer_norm.weight, [network.lm_head.weight])]
    for block in [*network.encoder.block, *network.decoder.block]:
        for layer in block.layer:
            # In cross-attention, keys and values come from the encoder.
            readers = ("q",) if hasattr(layer, "EncDecAttention") else ("q", "k", "v", "wi")
            weights = [
                module.weight
                for name, module in layer.named_modules()
                if name.rpartition(".")[2].partition("_")[0] in readers
            ]
            groups.append((layer.layer_norm.weight, weights))
    for gains, weights in groups:
        sizes = torch.cat(weights).square().mean(0).sqrt()
        shift = (gains.abs().clamp(min=1e-3) / sizes.clamp(min=1e-3)).sqrt()
        gains /= shift
        for weight in weights:
            weight *= shift


def _target_pieces(tokenizer: Any) -> list[str]:
    """Marian shares a vocabulary between two languages, but only ever learnt to write these."""
    pieces = map(tokenizer.spm_target.id_to_piece, range(len(tokenizer.spm_target)))
    return [piece for piece in pieces if piece in tokenizer.encoder]


def _precision(kind: str, device: str) -> str:
    if device == "cpu":
        return "int8"
    if "t5" not in kind:
        return "float16"
    # The T5 family's activations overflow float16.
    return (
        "bfloat16" if "bfloat16" in ctranslate2.get_supported_compute_types(device) else "float32"
    )
