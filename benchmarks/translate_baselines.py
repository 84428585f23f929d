"""The usual scripts: every question, then every question with its answer, by 4 beams."""

from collections.abc import Sequence
from typing import Any

BEAMS, BATCH, MAX_NEW_TOKENS = 4, 32, 64


def both_passes(pairs: Sequence[tuple[str, str]], prefix: str) -> tuple[list[str], list[str]]:
    return [prefix + q for q, _ in pairs], [f"{prefix}{q} {a}" for q, a in pairs]


def plain_transformers(network: Any, tokenizer: Any, texts: list[str]) -> list[str]:
    outputs = []
    for first in range(0, len(texts), BATCH):
        inputs = tokenizer(texts[first : first + BATCH], padding=True, return_tensors="pt")
        rows = network.generate(
            **inputs.to(network.device), num_beams=BEAMS, max_new_tokens=MAX_NEW_TOKENS
        )
        outputs += tokenizer.batch_decode(rows, skip_special_tokens=True)
    return outputs


def plain_ctranslate2(translator: Any, tokenizer: Any, texts: list[str]) -> list[str]:
    """Given a batch size, CTranslate2 sorts by length and shares the batches among translators."""
    results = translator.translate_batch(
        [tokenizer.convert_ids_to_tokens(tokens) for tokens in tokenizer(texts).input_ids],
        beam_size=BEAMS,
        max_batch_size=BATCH,
        max_decoding_length=MAX_NEW_TOKENS,
    )
    rows = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
    return tokenizer.batch_decode(rows, skip_special_tokens=True)
