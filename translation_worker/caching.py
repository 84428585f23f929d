"""Gives the model each distinct input once, in this job or an earlier one."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from annotation.progress import Progress
from translation_worker.engine import Engine
from translation_worker.prompts import Output, Prompt

Key = TypeVar("Key")


class Cache(Protocol):
    """One engine's earlier outputs."""

    def get_many(self, keys: Sequence[str]) -> dict[str, str]: ...

    def set_many(self, values: dict[str, str]) -> None: ...


class CachedEngine(NamedTuple):
    engine: Engine
    cache: Cache
    progress: Progress

    def translate(
        self, prompts: Mapping[Key, Prompt], *, counted: bool = False
    ) -> dict[Key, Output]:
        """If `counted`, each input that the model translates is a step of the progress."""
        if not prompts:
            return {}
        keys = {prompt: json.dumps(prompt) for prompt in prompts.values()}
        known = self.cache.get_many(list(keys.values()))
        outputs = {p: Output(*json.loads(known[key])) for p, key in keys.items() if key in known}
        for batch in self.engine.translate([prompt for prompt in keys if prompt not in outputs]):
            # Stored first, so that a job cancelled here keeps the batch.
            self.cache.set_many({keys[p]: json.dumps(output) for p, output in batch.items()})
            outputs |= batch
            self.progress.advance(len(batch) if counted else 0)
        return {key: outputs[prompt] for key, prompt in prompts.items()}
