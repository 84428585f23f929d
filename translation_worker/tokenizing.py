"""Text to tokens and back, in bulk. Importing transformers alone would take seconds."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

Tokens = list[int]


class Codec(NamedTuple):
    """Sources get the special tokens that the encoder expects; starts get none."""

    sources: Callable[[list[str]], list[Tokens]]
    starts: Callable[[list[str]], list[Tokens]]
    texts: Callable[[list[Tokens]], list[str]]


def codec_of(tokenizer: Any) -> Codec:
    with TemporaryDirectory() as folder:
        tokenizer.save_pretrained(folder)
        return read_codec(Path(folder))


def read_codec(folder: Path) -> Codec:
    """From the files that one of transformers' tokenizers saved."""
    if (folder / "source.spm").exists():
        return _marian(folder)
    return _compiled(folder) if (folder / "tokenizer.json").exists() else _any_other(folder)


def _marian(folder: Path) -> Codec:
    from sentencepiece import SentencePieceProcessor

    english, target = (
        SentencePieceProcessor(model_proto=(folder / name).read_bytes())
        for name in ("source.spm", "target.spm")
    )
    source_ids = target_ids = json.loads((folder / "vocab.json").read_bytes())
    if (separate := folder / "target_vocab.json").exists():
        target_ids = json.loads(separate.read_bytes())
    target_pieces = {token: piece for piece, token in target_ids.items()}

    def look_up(ids: dict[str, int], pieces: list[str]) -> Tokens:
        return [ids.get(piece, ids["<unk>"]) for piece in pieces]

    def source(text: str) -> Tokens:
        # A language code, such as >>ita<<, is one token that sentencepiece does not know.
        code, mark, rest = text.partition("<<")
        opening, text = ([code + mark], rest) if mark and code.startswith(">>") else ([], text)
        return look_up(source_ids, [*opening, *english.encode(text, out_type=str), "</s>"])

    def text(tokens: Tokens) -> str:
        pieces = [target_pieces.get(token, "") for token in tokens]
        return target.decode_pieces(pieces).replace("\u2581", " ")

    return Codec(
        lambda texts: list(map(source, texts)),
        lambda texts: [look_up(target_ids, target.encode(each, out_type=str)) for each in texts],
        lambda outputs: list(map(text, outputs)),
    )


def _compiled(folder: Path) -> Codec:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()

    def encode(texts: list[str], special: bool) -> list[Tokens]:
        return [each.ids for each in tokenizer.encode_batch(texts, add_special_tokens=special)]

    return Codec(
        lambda texts: encode(texts, True),
        lambda texts: encode(texts, False),
        tokenizer.decode_batch,
    )


def _any_other(folder: Path) -> Codec:
    from transformers import AutoTokenizer

    tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    return Codec(
        lambda texts: [tokenizer(text).input_ids for text in texts],
        lambda texts: [tokenizer(text_target=t, add_special_tokens=False).input_ids for t in texts],
        lambda outputs: [tokenizer.decode(each, skip_special_tokens=True) for each in outputs],
    )
