"""Stand-ins for the cache table and for a model with chosen faults."""

from annotation.progress import Progress
from translation_worker.pipeline import translate_pairs
from translation_worker.prompts import Output


class MemoryCache(dict):
    def get_many(self, keys):
        return {key: self[key] for key in keys if key in self}

    def set_many(self, values):
        self.update(values)


class ScriptedEngine:
    """Looks up its output by the English, one prompt to a batch, and remembers every prompt."""

    def __init__(self, outputs, capitalises_nouns=False):
        self.outputs = outputs
        self.capitalises_nouns = capitalises_nouns
        self.asked = []

    def translate(self, prompts):
        for prompt in prompts:
            self.asked.append(prompt)
            yield {prompt: Output(self.outputs.get(prompt.english, ""), 0.5)}


def translate(engine, pairs, **options):
    defaults = {"yes": "si", "no": "no", "cache": MemoryCache(), "progress": Progress()}
    return translate_pairs(engine, pairs, **defaults | options)
