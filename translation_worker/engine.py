"""Translates in batches with a model that was checked, and returns nothing that was cut short."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from annotation.faults import fault, words
from translation_worker.batching import batch_by_tokens
from translation_worker.locating import find_revision, refusal, refusing
from translation_worker.mending import Mender
from translation_worker.prompts import MAX_TOKENS, Output, Prompt, tidy
from translation_worker.runtimes import open_search
from translation_worker.search import Found, Request, Search

VERSION = 2  # Raise it when outputs change, so that stored ones are not used again.
GROWTH, SLACK = 2, 12  # An output may have GROWTH * its input's tokens + SLACK.
MENDED = 0.5  # What remains of the confidence in an output that had to be mended.
# Each has a common noun after its first word, and no name.
PROBES = ("What color is the car?", "Is the dog on the table?", "Who is holding the book?")
# A model that was not told to translate may manage the probes, yet leave these in English.
HARDER_PROBES = (
    "What is the heavy blanket hanging from?",
    "What leans against the wooden fence?",
    "What does the child throw through the window?",
)


class Engine:
    def __init__(self, search: Search, revision: str, prefix: str) -> None:
        self.search, self.prefix = search, prefix
        self.device, self.description = search.device, search.description
        self._mender = Mender(search)
        # The same on every machine, so that workers with and without a GPU can share a job.
        identity = json.dumps([revision, prefix, VERSION])
        self.signature: str = hashlib.sha256(identity.encode()).hexdigest()[:32]
        batches = self.translate([Prompt(english) for english in PROBES + HARDER_PROBES])
        self.probes = {p.english: output.text for batch in batches for p, output in batch.items()}
        self.capitalises_nouns = all(
            any(word.istitle() for word in self.probes[english].split()[1:]) for english in PROBES
        )

    def translate(self, prompts: Sequence[Prompt]) -> Iterator[dict[Prompt, Output]]:
        """Yield each batch's results. A text is "" if the input is too long or it never ends."""
        # What follows a start is a word or two, for which one beam is enough.
        yield from self._translate([p for p in prompts if not p.start], self.search.beams)
        yield from self._translate([p for p in prompts if p.start], 1)

    def _translate(self, prompts: list[Prompt], beams: int) -> Iterator[dict[Prompt, Output]]:
        codec = self.search.codec
        sources = codec.sources([self.prefix + prompt.english for prompt in prompts])
        starts = codec.starts([prompt.start for prompt in prompts])
        requests = {
            index: Request(source, start, max(GROWTH * len(source) - len(start), 0) + SLACK)
            for index, (source, start) in enumerate(zip(sources, starts, strict=True))
            if max(len(source), len(start)) <= MAX_TOKENS
        }
        if too_long := [prompt for index, prompt in enumerate(prompts) if index not in requests]:
            yield dict.fromkeys(too_long, Output())
        lengths = {index: len(request.source) for index, request in requests.items()}
        batches = list(batch_by_tokens(lengths, self.search.batch_tokens // beams))
        results = self.search.run([[requests[i] for i in batch] for batch in batches], beams)
        for batch, result in zip(batches, results, strict=True):
            texts = codec.texts([found.tokens if found else [] for found in result])
            yield {
                prompts[i]: self._output(prompts[i], requests[i], found, text)
                for i, found, text in zip(batch, result, texts, strict=True)
            }

    def _output(self, prompt: Prompt, request: Request, found: Found | None, text: str) -> Output:
        if not found:
            return Output()
        confidence = math.exp(found.score)
        if self.search.unknown in found.tokens:
            text = self._mender.mend(prompt.english, request.source, found.tokens)
            confidence *= MENDED
        return Output(tidy(text), round(confidence, 3))


def load_engine(
    model: str, prefix: str, cache_folder: Path | None = None, *, from_english: bool = True
) -> Engine:
    """Load a model by hub name or folder. Raises Refused unless it can translate.

    Converted models are kept in the cache folder; without one, each load converts.
    The check is in English, so a model for another source language only has to run.
    """
    revision = find_revision(model)
    with refusing(model, "it cannot be prepared"):
        search = open_search(model, revision, cache_folder)
    with refusing(model, "it fails on its first sentences"):
        engine = Engine(search, revision, prefix)
    for english in PROBES + HARDER_PROBES if from_english else ():
        if problem := _problem(english, engine.probes[english]):
            raise refusal(
                model,
                f'it {problem} when given "{english}". A likely cause is a missing or wrong '
                f'prefix (now "{prefix}")',
            )
    return engine


def _problem(english: str, translated: str) -> str:
    if english in PROBES and (problem := fault(english, translated)):
        return problem
    # Shorter words, such as "is", are shared by many languages.
    longer = {word for word in words(english) if len(word) > 2}
    kept = longer.intersection(words(translated))
    return "leaves most words in English" if 2 * len(kept) > len(longer) else ""
