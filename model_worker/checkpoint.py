"""A model with its two vocabularies, kept as a folder that transformers loads."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from model_worker import interchange
from model_worker.model import Lxmert
from model_worker.used_rows import whole_weights

SPECIAL_TOKENS = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep")}


@dataclass(frozen=True)
class Checkpoint:
    model: Lxmert
    tokenizer: Tokenizer
    answers: list[str]

    def save(self, folder: Path) -> None:
        config = {
            "model_type": "lxmert",
            "architectures": ["LxmertForQuestionAnswering"],
            **interchange.transformers_config(self.model.config),
            "id2label": dict(enumerate(self.answers)),
        }
        tokenizer = {"tokenizer_class": "PreTrainedTokenizerFast", **SPECIAL_TOKENS}
        folder.mkdir(parents=True, exist_ok=True)
        _write_json(folder / "config.json", config)
        _write_json(folder / "answers.json", self.answers)
        _write_json(folder / "tokenizer_config.json", tokenizer)
        self.tokenizer.save(str(folder / "tokenizer.json"))
        weights = interchange.transformers_weights(whole_weights(self.model))
        save_file(weights, folder / "model.safetensors", {"format": "pt"})

    @classmethod
    def load(cls, folder: Path) -> Self:
        config = interchange.our_config(json.loads((folder / "config.json").read_bytes()))
        with torch.device("meta"):
            model = Lxmert(config)
        saved = load_file(folder / "model.safetensors")
        model.load_state_dict(interchange.our_weights(model.state_dict(), saved), assign=True)
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        return cls(model, tokenizer, json.loads((folder / "answers.json").read_bytes()))


def _write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
