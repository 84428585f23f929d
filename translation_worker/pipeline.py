"""Translates questions, then their answers: in context where that works, else alone."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from annotation.progress import Progress
from translation_worker.answers import extract, in_context, without_sentence_capital
from translation_worker.faults import fault, is_empty
from translation_worker.prompts import Prompt, tidy

if TYPE_CHECKING:
    from translation_worker.engine import Engine

Pair = tuple[str, str]
ITEMS_AT_ONCE = 2048


class Translation(NamedTuple):
    """`method` is "fixed", "context" or "alone" for the answer, or "failed" if a part is ""."""

    question: str
    answer: str
    method: str
    confidence: float | None = None


class Cache(Protocol):
    """One engine's earlier outputs."""

    def get_many(self, keys: Sequence[str]) -> dict[str, str]: ...

    def set_many(self, values: dict[str, str]) -> None: ...


def translate_pairs(
    engine: "Engine",
    pairs: Sequence[Pair],
    *,
    yes: str,
    no: str,
    cache: Cache,
    progress: Progress,
    usual: Callable[[Sequence[str]], dict[str, str]] = lambda _: {},
    questions: Sequence[str] | None = None,
) -> list[Translation]:
    """Translate (question, answer) pairs, keeping their order."""

    def run(prompts: Iterable[Prompt]) -> dict[Prompt, str]:
        return _translate_once(engine, prompts, cache, progress)

    pairs = [(tidy(question), tidy(answer)) for question, answer in pairs]
    fixed = {"yes": tidy(yes), "no": tidy(no)}

    if questions is None:
        outputs = run(Prompt(question) for question, _ in pairs if not is_empty(question))
        asked = {p.english: text for p, text in outputs.items() if not fault(p.english, text)}
    else:
        asked = {english: text for (english, _), text in zip(pairs, questions, strict=True)}

    open_pairs = [(q, a) for q, a in pairs if a.lower() not in fixed and not is_empty(a)]
    joined = {(q, a): in_context(q, a, asked[q]) for q, a in open_pairs if q in asked}
    outputs = run(joined.values())
    contextual = {(q, a): extract(a, outputs[prompt]) for (q, a), prompt in joined.items()}

    # With no question to build a sentence from, a longer output is more likely a paraphrase.
    outputs = run(Prompt(a) for q, a in open_pairs if not contextual.get((q, a)))
    alone = {p.english: extract(p.english, text, spare_words=2) for p, text in outputs.items()}

    def assemble(english_question: str, english: str) -> Translation:
        question = asked.get(english_question, "")
        if english.lower() in fixed:
            answer, method = fixed[english.lower()], "fixed"
        else:
            found = contextual.get((english_question, english))
            answer, method = (found, "context") if found else (alone.get(english, ""), "alone")
            answer = without_sentence_capital(
                english, answer, question, capitalised_nouns=engine.capitalises_nouns
            )
        return Translation(question, answer, method if question and answer else "failed")

    return [assemble(*pair) for pair in pairs]


def _translate_once(
    engine: "Engine", prompts: Iterable[Prompt], cache: Cache, progress: Progress
) -> dict[Prompt, str]:
    keys = {prompt: json.dumps(prompt, ensure_ascii=False) for prompt in prompts}
    known = cache.get_many(list(keys.values()))
    outputs = {prompt: known[key] for prompt, key in keys.items() if key in known}
    for batch in engine.translate([prompt for prompt in keys if prompt not in outputs]):
        # Stored first, so that a job cancelled here keeps the batch.
        cache.set_many({keys[prompt]: text for prompt, text in batch.items()})
        outputs |= batch
        progress.advance(0)
    return outputs
