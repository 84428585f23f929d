"""Runs a translation model: beam search in batches, with no output that was cut short."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
import transformers

from translation_worker.batching import Size, batch_by_tokens
from translation_worker.faults import fault
from translation_worker.pretrained import Pretrained, load_pretrained, refusal, refusing
from translation_worker.prompts import Prompt, tidy

DECODING = {
    "num_beams": 4,
    "num_return_sequences": 1,
    "do_sample": False,
    "max_length": None,
    # A forced end would pass off an output that hit the length limit as complete.
    "forced_eos_token_id": None,
}
MAX_SOURCE_TOKENS = 200
GROWTH, SLACK = 2, 12  # An output may have GROWTH * its input's tokens + SLACK.
BATCH_TOKENS = {"cpu": 512, "cuda": 8192}
PROBES = ("What color is the car?", "Is the dog on the table?", "Who is holding the book?")


class Engine:
    def __init__(self, pretrained: Pretrained, prefix: str) -> None:
        self.network, self.tokenizer, revision = pretrained
        self.prefix = prefix
        self.device: str = self.network.device.type
        self.network.generation_config.update(**DECODING)
        settings = [DECODING, MAX_SOURCE_TOKENS, GROWTH, SLACK, str(self.network.dtype)]
        identity = json.dumps([revision, prefix, settings, transformers.__version__])
        self.signature: str = hashlib.sha256(identity.encode()).hexdigest()[:32]
        batches = self.translate([Prompt(english) for english in PROBES])
        self.probes = {prompt.english: text for batch in batches for prompt, text in batch.items()}
        # Each probe has a common noun after its first word, and no name.
        self.capitalises_nouns = all(
            any(word.istitle() for word in text.split()[1:]) for text in self.probes.values()
        )

    def translate(self, prompts: Sequence[Prompt]) -> Iterator[dict[Prompt, str]]:
        """Yield each batch's results: the text that follows a prompt's start, in NFC.

        It is "" if the input is too long, or the output never ends or has an unknown token.
        """
        sources = [self.tokenizer(self.prefix + prompt.english).input_ids for prompt in prompts]
        starts = [self._start_tokens(prompt.start) for prompt in prompts]
        sizes = [Size(len(a), len(b)) for a, b in zip(starts, sources, strict=True)]
        for batch in batch_by_tokens(sizes, BATCH_TOKENS[self.device]):
            fitting = [i for i in batch if sizes[i].source <= MAX_SOURCE_TOKENS]
            texts = self._generate([sources[i] for i in fitting], [starts[i] for i in fitting])
            found = dict(zip(fitting, texts, strict=True))
            yield {prompts[i]: found.get(i, "") for i in batch}

    def _start_tokens(self, start: str) -> list[int]:
        config = self.network.generation_config
        opening = [config.decoder_start_token_id, config.forced_bos_token_id]
        text = self.tokenizer(text_target=start, add_special_tokens=False).input_ids
        return [token for token in opening if token is not None] + text

    def _generate(self, sources: list[list[int]], starts: list[list[int]]) -> list[str]:
        if not sources:
            return []
        given = len(starts[0])
        limits = [max(GROWTH * len(source) - given, 0) + SLACK for source in sources]
        inputs = self.tokenizer.pad({"input_ids": sources}, return_tensors="pt")
        rows = self.network.generate(
            **inputs.to(self.device),
            decoder_input_ids=torch.tensor(starts, device=self.device),
            max_new_tokens=max(limits),
        ).tolist()
        return [self._text(row[given:][:limit]) for row, limit in zip(rows, limits, strict=True)]

    def _text(self, tokens: list[int]) -> str:
        if self.tokenizer.eos_token_id not in tokens or self.tokenizer.unk_token_id in tokens:
            return ""
        return tidy(self.tokenizer.decode(tokens, skip_special_tokens=True))


def load_engine(model: str, prefix: str, cache_folder: Path | None = None) -> Engine:
    """Load a model by hub name or folder. Raises Refused unless it can translate."""
    pretrained = load_pretrained(model, "cuda" if torch.cuda.is_available() else "cpu")
    with refusing(model, "it fails on its first sentences"):
        engine = Engine(pretrained, prefix)
    for english, translated in engine.probes.items():
        if problem := fault(english, translated):
            raise refusal(
                model,
                f'it {problem} when given "{english}". A likely cause is a missing or wrong '
                f'prefix (now "{prefix}")',
            )
    return engine
