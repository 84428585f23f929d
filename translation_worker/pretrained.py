"""Reads a sequence-to-sequence model from the hub or a folder, or says plainly why it cannot."""

import hashlib
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import torch
from huggingface_hub import hf_hub_download
from huggingface_hub import logging as hub_logging
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, LocalEntryNotFoundError
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer
from transformers import logging as transformers_logging

from annotation.errors import Refused


class Pretrained(NamedTuple):
    network: Any
    tokenizer: Any
    revision: str


def refusal(model: str, cause: str) -> Refused:
    return Refused(
        f"Cannot use the translation model {model}: {cause}. To use a model saved on this machine, "
        "give the path of its folder (config.json, weights and tokenizer) in place of the name."
    )


def load_pretrained(model: str, device: str = "cpu") -> Pretrained:
    if not model.strip():
        raise refusal('""', "no name is given")
    # Else transformers asks the hub, from a noisy thread, to convert older checkpoints.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    source = os.path.expanduser(model)  # noqa: PTH111 - Path would drop a leading "./"
    with refusing(model, "its files cannot be loaded"):
        revision = _hash_files(Path(source)) if Path(source).is_dir() else _hub_revision(model)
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
            trust_remote_code=False,
            weights_only=True,
            output_loading_info=True,
        )
        network.to(device)
    if missing := report["missing_keys"]:
        raise refusal(model, f"some of its weights are missing, such as {min(missing)}")
    return Pretrained(network, tokenizer, revision)


def _precision(model_type: str, device: str) -> torch.dtype:
    if device == "cpu":
        return torch.float32
    if "t5" not in model_type:
        return torch.float16
    # The T5 family's activations overflow float16.
    native = torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float32


def _hash_files(folder: Path) -> str:
    if not (folder / "config.json").is_file():
        raise refusal(str(folder), "the folder has no config.json")
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        with path.open("rb") as file:
            digest.update(os.fsencode(path.name) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _hub_revision(name: str) -> str:
    try:
        # The hub's cache keeps each revision in a folder named after its commit.
        return Path(hf_hub_download(name, "config.json")).parent.name
    except HFValidationError:
        raise refusal(name, "there is no such folder") from None
    except (HfHubHTTPError, LocalEntryNotFoundError) as error:
        response = getattr(error, "response", getattr(error.__cause__, "response", None))
        hub = "cannot be reached" if response is None else f"answers HTTP {response.status_code}"
        raise refusal(name, f"there is no such folder, and the model hub {hub}") from None


@contextmanager
def refusing(model: str, cause: str) -> Iterator[None]:
    """Silence the libraries, and turn whatever they raise into one line."""
    transformers_logging.disable_progress_bar()
    transformers_logging.set_verbosity(transformers_logging.CRITICAL)
    hub_logging.set_verbosity(hub_logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Refused:
        raise
    except Exception as error:  # Each file format's reader has exceptions of its own.
        detail = str(error).strip().split("\n")[0].split(". ")[0].rstrip(".")
        raise refusal(model, f"{cause} ({detail or type(error).__name__})") from None
