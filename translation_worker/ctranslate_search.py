"""Runs a converted model with CTranslate2, and without importing torch."""

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ctranslate2

from translation_worker.search import Found, Request
from translation_worker.tokenizing import Tokens, read_codec

NOTES = "vaglio.json"
# Without patience, CTranslate2 stops at the first few outputs to end, which are the shortest.
PATIENCE = 2


def count_threads() -> int:
    """OMP_NUM_THREADS, which torch obeys too, or else every core that this process may use."""
    if (wanted := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return max(int(wanted), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class CTranslateSearch:
    def __init__(self, folder: Path, device: str) -> None:
        notes = json.loads((folder / NOTES).read_bytes())
        on_cpu = device == "cpu"
        # Translators of one thread each never wait for each other.
        self._translators = count_threads() if on_cpu else 2
        self._translator = ctranslate2.Translator(
            str(folder), device, inter_threads=self._translators, intra_threads=1
        )
        self._pieces: list[str] = json.loads((folder / "shared_vocabulary.json").read_bytes())
        self._tokens = {piece: token for token, piece in enumerate(self._pieces)}
        self._opening, self._end, self._pruned = notes["opening"], notes["end"], notes["pruned"]
        self.unknown = notes["unknown"]
        self.codec = read_codec(folder)
        self.device = device
        self.description = f"CTranslate2, {self._translator.compute_type.partition('_')[0]}"
        self.beams, self.batch_tokens = (2, 2048) if on_cpu else (4, 16_384)

    def run(self, batches: Sequence[list[Request]], beams: int) -> Iterator[list[Found | None]]:
        with ThreadPoolExecutor(self._translators) as pool:
            yield from pool.map(lambda batch: self._search(batch, beams), batches)

    def log_probabilities(self, source: Tokens, targets: list[Tokens]) -> list[list[float]]:
        spelt = [self._spell(self._opening + target) for target in targets]
        results = self._translator.score_batch([self._spell(source)] * len(spelt), spelt)
        return [result.log_probs for result in results]

    def _search(self, batch: list[Request], beams: int) -> list[Found | None]:
        starts = [self._spell(self._opening + request.start) for request in batch]
        results = self._translator.translate_batch(
            [self._spell(request.source) for request in batch],
            starts if any(starts) else None,
            beam_size=beams,
            patience=PATIENCE if beams > 1 else 1,
            # The limit and the results include the start.
            max_decoding_length=max(len(s) + r.limit for s, r in zip(starts, batch, strict=True)),
            use_vmap=self._pruned,
            return_end_token=True,
            return_scores=True,
        )
        return list(map(self._found, results, map(len, starts), batch))

    def _found(self, result: Any, given: int, request: Request) -> Found | None:
        whole = result.hypotheses[0]
        tokens = [self._tokens[piece] for piece in whole[given:]]
        if tokens[-1:] != [self._end] or len(tokens) > request.limit:
            return None
        # The start adds nothing to the score, but counts in the length that divides it.
        return Found(tokens[:-1], result.scores[0] * len(whole) / len(tokens))

    def _spell(self, tokens: Tokens) -> list[str]:
        # Marian's last token, its padding, is left out of a converted model.
        return [self._pieces[token] for token in tokens if token < len(self._pieces)]
