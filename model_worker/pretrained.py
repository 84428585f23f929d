"""Weights from the hub or from a folder, with every tensor accounted for."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoModel, AutoTokenizer
from transformers import logging as transformers_logging

from annotation.errors import Refused
from annotation.model_files import only_data
from model_worker.interchange import SIZES, our_weights, transformers_names
from model_worker.model import Lxmert


@contextmanager
def fetching(name: str, option: str) -> Iterator[None]:
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        yield
    except Exception as error:  # the hub, the file formats and transformers each have their own
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise Refused(
            f"Cannot load {name}: {cause}. To use a copy on this machine, give its folder, with "
            f"config.json and the weights, as {option}FOLDER."
        ) from None


@dataclass
class Pretrained:
    name: str
    setting: str
    config: Any
    weights: dict[str, Tensor]  # under their names in LxmertForQuestionAnswering
    unused: set[str]

    @classmethod
    def load(cls, name: str, setting: str) -> Self:
        with fetching(name, f"{setting}="):
            network, report = AutoModel.from_pretrained(
                name, output_loading_info=True, **only_data()
            )
        if (kind := network.config.model_type) not in ("bert", "lxmert"):
            raise Refused(f"{name} is a {kind} model, and only BERT and LXMERT fit.")
        # transformers has filled what the files lack with random values.
        weights = {
            f"lxmert.{key}": weight
            for key, weight in network.state_dict().items()
            if key not in report["missing_keys"]
        }
        return cls(name, setting, network.config, weights, {*weights, *report["unexpected_keys"]})

    def tokenizer(self) -> Tokenizer:
        with fetching(f"the tokenizer of {self.name}", f"{self.setting}="):
            loaded = AutoTokenizer.from_pretrained(self.name, trust_remote_code=False)
        # Without its files, a tokenizer still loads, with nothing but its special tokens.
        if not len(loaded.all_special_ids) < len(loaded) <= self.config.vocab_size:
            raise Refused(f"The tokenizer of {self.name} is missing, or is another model's.")
        tokenizer: Tokenizer = loaded.backend_tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    def fill(self, model: Lxmert, part: str) -> str:
        """Load one of the model's modules, whole or not at all. Returns a line for the account."""
        for size in ("width", "heads"):
            if (theirs := getattr(self.config, SIZES[size])) != getattr(model.config, size):
                raise Refused(f"{self.name} does not fit the recipe: it needs {size}={theirs}.")
        own = {name: each for name, each in model.state_dict().items() if name.startswith(part)}
        needed = {theirs for name in own for theirs in transformers_names(name)}
        if missing := needed - self.weights.keys():
            raise Refused(f"{self.name} lacks {len(missing)} tensors, such as {min(missing)}.")
        for name, weight in our_weights(own, self.weights).items():
            if weight.shape != own[name].shape:
                raise Refused(
                    f"{self.name} does not fit: its {transformers_names(name)[0]} has the shape "
                    f"{list(weight.shape)}, and the recipe and features need "
                    f"{list(own[name].shape)}."
                )
            own[name].copy_(weight)
        self.unused -= needed
        return f"{len(needed)} tensors from {self.name}"

    def leftovers(self) -> str:
        named = f": {', '.join(_modules(self.unused))}" if self.unused else ""
        return f"{len(self.unused)} tensors of {self.name} are not used{named}."


def _modules(names: Iterable[str]) -> list[str]:
    tops = (re.match(r"(?:lxmert\.)?((?:encoder\.)?[^.]+(?:\.\d+)?)", name) for name in names)
    return sorted({top[1] for top in tops if top}, key=lambda top: (len(top), top))
