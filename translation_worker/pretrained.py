"""Reads a sequence-to-sequence model with transformers."""

import os
from typing import Any, NamedTuple

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, logging

from annotation.model_files import only_data
from translation_worker.locating import refusal, refusing


class Pretrained(NamedTuple):
    network: Any
    tokenizer: Any


def load_pretrained(model: str, device: str = "cpu") -> Pretrained:
    """In half precision if the device is a GPU."""
    logging.disable_progress_bar()
    logging.set_verbosity(logging.CRITICAL)
    source = os.path.expanduser(model)  # noqa: PTH111 - Path would drop a leading "./"
    with refusing(model, "its configuration cannot be loaded"):
        config = AutoConfig.from_pretrained(source, trust_remote_code=False)
    if not config.is_encoder_decoder:
        raise refusal(model, f"it is a {config.model_type} model, not a sequence-to-sequence one")
    with refusing(model, "its tokenizer cannot be loaded"):
        tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
        # Without its files, a tokenizer may still load, with an empty vocabulary.
        if "the" not in tokenizer.decode(tokenizer("the").input_ids):
            raise refusal(model, "its tokenizer is missing or cannot read English")
    with refusing(model, "its weights cannot be loaded"):
        network, report = AutoModelForSeq2SeqLM.from_pretrained(
            source,
            dtype=_precision(config.model_type, device),
            output_loading_info=True,
            **only_data(),
        )
        network.to(device)
    if missing := report["missing_keys"]:
        raise refusal(model, f"some of its weights are missing, such as {min(missing)}")
    return Pretrained(network, tokenizer)


def forced_opening(network: Any) -> list[int]:
    """Multilingual models begin each output with the token of its language."""
    token = network.generation_config.forced_bos_token_id
    return [] if token is None else [token]


def _precision(model_type: str, device: str) -> torch.dtype:
    if device == "cpu":
        return torch.float32
    if "t5" not in model_type:
        return torch.float16
    # The T5 family's activations overflow float16.
    native = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float32
