"""The ways to translate an open answer, each used where the better ones gave nothing."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotation.faults import is_empty
from translation_worker import options
from translation_worker.answers import (
    extract,
    in_context,
    repeats_question,
    without_sentence_capital,
)
from translation_worker.caching import CachedEngine
from translation_worker.prompts import Prompt

Usual = Callable[[Sequence[str]], dict[str, str]]


class Item(NamedTuple):
    question: str
    answer: str
    translated_question: str


class Answer(NamedTuple):
    text: str
    method: str


def translate_answers(model: CachedEngine, items: list[Item], usual: Usual) -> dict[Item, Answer]:
    """Leaves out an item for which no way works."""
    answers: dict[Item, Answer] = {}

    def keep(texts: dict[Item, str], method: str) -> None:
        answers.update({item: Answer(text, method) for item, text in texts.items() if text})

    def missing() -> list[Item]:
        return [item for item in items if item not in answers]

    asked = [i for i in items if not (is_empty(i.question) or is_empty(i.translated_question))]
    keep(_in_context(model, asked), "context")
    if rest := missing():
        here = Counter((item.answer, answers[item].text) for item in items if item in answers)
        common = dict(pair for pair, _ in reversed(here.most_common()))
        common |= usual(sorted({item.answer for item in rest}))
        keep({item: common.get(item.answer, "") for item in rest}, "usual")
    keep(_alone(model, missing()), "alone")
    choices = [item for item in asked if options.is_option(item.question, item.answer)]
    worded = _as_worded(model, choices, answers)
    # Half of a compound, as in "sand- oder schneebedeckt", cannot stand alone.
    keep({item: text for item, text in worded.items() if not text.endswith("-")}, "option")
    return answers


def _in_context(model: CachedEngine, items: list[Item]) -> dict[Item, str]:
    outputs = model.translate({item: in_context(*item) for item in items})
    texts = {item: extract(item.answer, output.text) for item, output in outputs.items()}
    sound = {item: text for item, text in texts.items() if not repeats_question(*item, text)}
    return {item: _cased(model, item, text) for item, text in sound.items()}


def _alone(model: CachedEngine, items: list[Item]) -> dict[Item, str]:
    outputs = model.translate({item: Prompt(item.answer) for item in items})
    # With no question to build a sentence from, a longer output is more likely a paraphrase.
    return {
        item: _cased(model, item, extract(item.answer, output.text, spare_words=2))
        for item, output in outputs.items()
    }


def _as_worded(
    model: CachedEngine, items: list[Item], answers: dict[Item, Answer]
) -> dict[Item, str]:
    worded = {
        item: options.similar_wording(answers[item].text, item.translated_question)
        for item in items
        if item in answers
    }
    # The question may use a synonym.
    blanked = {i: options.blanked(i.question, i.answer) for i in items if not worded.get(i)}
    outputs = model.translate({item: Prompt(text) for item, text in blanked.items() if text})
    return worded | {
        item: options.wording_at_blank(item.answer, item.translated_question, output.text)
        for item, output in outputs.items()
    }


def _cased(model: CachedEngine, item: Item, text: str) -> str:
    nouns = model.engine.capitalises_nouns
    return without_sentence_capital(
        item.answer, text, item.translated_question, capitalised_nouns=nouns
    )
