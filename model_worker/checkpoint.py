"""A model with its two vocabularies, and the folder that they are kept in."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer

from model_worker.model import Lxmert, ModelConfig


@dataclass(frozen=True)
class Checkpoint:
    model: Lxmert
    tokenizer: Tokenizer
    answers: list[str]

    def save(self, folder: Path) -> None:
        _write_json(folder / "config.json", asdict(self.model.config))
        _write_json(folder / "answers.json", self.answers)
        self.tokenizer.save(str(folder / "tokenizer.json"))
        save_file(self.model.state_dict(), folder / "model.safetensors")

    @classmethod
    def load(cls, folder: Path) -> Self:
        model = Lxmert(ModelConfig(**json.loads((folder / "config.json").read_bytes())))
        model.load_state_dict(load_file(folder / "model.safetensors"))
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        return cls(model, tokenizer, json.loads((folder / "answers.json").read_bytes()))


def _write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
