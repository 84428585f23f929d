"""Translates questions, then their answers: in context where that works, else as best it can."""

from collections.abc import Sequence
from typing import NamedTuple

from annotation.faults import fault, is_empty
from annotation.progress import Progress
from translation_worker.answering import Answer, Item, Usual, translate_answers
from translation_worker.caching import Cache, CachedEngine
from translation_worker.engine import Engine
from translation_worker.prompts import Prompt, tidy

ITEMS_AT_ONCE = 4096


class Translation(NamedTuple):
    """`method` is how the answer was found: fixed, option, context, usual or alone.

    It is "failed" if either text is "". `confidence` is the model's, in the question.
    """

    question: str
    answer: str
    method: str
    confidence: float | None = None


def translate_pairs(
    engine: Engine,
    pairs: Sequence[tuple[str, str]],
    *,
    yes: str,
    no: str,
    cache: Cache,
    progress: Progress,
    usual: Usual = lambda _: {},
    questions: Sequence[str] | None = None,
) -> list[Translation]:
    """Translate (question, answer) pairs, keeping their order.

    `usual` gives English answers' most common in-context translations among earlier items.
    `questions` are translations that exist already, one for each pair, and are kept as they are.
    """
    cached = CachedEngine(engine, cache, progress)
    pairs = [(tidy(question), tidy(answer)) for question, answer in pairs]
    confidences: list[float | None] = [None] * len(pairs)
    if questions is None:
        prompts = {q: Prompt(q) for q, _ in pairs if not is_empty(q)}
        outputs = cached.translate(prompts, counted=True)
        sound = {q: output for q, output in outputs.items() if not fault(q, output.text)}
        questions = [sound[q].text if q in sound else "" for q, _ in pairs]
        confidences = [sound[q].confidence if q in sound else None for q, _ in pairs]

    items = [Item(*pair, tidy(text)) for pair, text in zip(pairs, questions, strict=True)]
    fixed = {"yes": Answer(tidy(yes), "fixed"), "no": Answer(tidy(no), "fixed")}
    open_items = [i for i in items if i.answer.lower() not in fixed and not is_empty(i.answer)]
    answers = translate_answers(cached, open_items, usual)

    def assemble(item: Item, question: str, confidence: float | None) -> Translation:
        text, method = fixed.get(item.answer.lower()) or answers.get(item) or ("", "")
        whole = text and item.translated_question
        return Translation(question, text, method if whole else "failed", confidence)

    return list(map(assemble, items, questions, confidences))
