"""Text that is plainly no translation, in any language."""

import re
from collections.abc import Iterator
from functools import lru_cache

from annotation.faults import LOOP, echoes, is_empty, loops, words
from annotation.language.checks.base import (
    ANSWER,
    QUESTION,
    WORD,
    Conventions,
    Flaw,
    Pair,
    check,
    spans_of,
    whole,
)
from annotation.language.checks.english import FUNCTION_WORDS, NEVER_BORROWED, is_yes_or_no
from annotation.language.phrases import width
from annotation.messages import gettext

SHORTEST_UNFINISHED = 0.75  # of the English question's length, for one with no question mark
# Latin, full-width, Arabic, Armenian, Ethiopic and Greek.
QUESTION_MARK = re.compile("[?\uff1f\u061f\u055e\u1367\u037e]|[\u0370-\u03ff]\\s*;")
NO_MARK = re.compile("[\u0e00-\u0eff]|か。")  # Thai, Lao and formal Japanese ask without one
MARKS = "?\uff1f\u061f。"
TWICE = re.compile(rf"(\w[^{MARKS}]+?)[\s{MARKS}]+(\1)[\s{MARKS}]*", re.IGNORECASE)
LATIN = re.compile("[a-z]", re.IGNORECASE)
LAST_WORD = re.compile(rf".*(?<![^\s{MARKS}])([^\s{MARKS}]+)", re.DOTALL)


@check("Empty text", prior=0.99)
def empty(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    for field, _, text in pair.fields():
        if is_empty(text):
            yield Flaw(field, gettext("The %s is empty.") % gettext(field))


@check("Repeats itself", prior=0.95)
def looping(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    for field, english, text in pair.fields():
        if not _may_repeat(text):
            continue
        if loops(english, text):
            message = gettext("The %s repeats itself.") % gettext(field)
            yield Flaw(field, message, spans_of(LOOP, text))
        elif (twice := TWICE.fullmatch(text)) and not TWICE.fullmatch(english):
            yield Flaw(field, gettext("The %s is there twice.") % gettext(field), [twice.span(2)])


@check("Cut short", prior=0.8)
def truncated(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    english, question = pair.english_question, pair.question
    last = LAST_WORD.match(question)
    if not last:
        return
    dangling = conventions.words.dangling
    if dangling and dangling.fullmatch(last[1]):
        message = gettext("The question cannot end on “%s”.") % last[1]
        yield Flaw(QUESTION, message, [last.span(1)])
        return
    share = SHORTEST_UNFINISHED if _lacks_mark(pair) else conventions.words.shortest
    if len(question) < len(english) * share and width(question) < len(english) * share:
        message = gettext("The question is far shorter than the English.")
        yield Flaw(QUESTION, message, [last.span(1)])


@check("Left in English", prior=0.8)
def untranslated(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    english, question = pair.english_question, pair.question
    if english and abs(len(question) - len(english)) < 3 and echoes(english, question):
        yield Flaw(QUESTION, gettext("The question is still in English."), whole(question))
    elif spans := spans_of(FUNCTION_WORDS, question):
        source = words(english)
        if not english or any(question[start:end].lower() in source for start, end in spans):
            yield Flaw(QUESTION, gettext("Part of the question is still in English."), spans)
    answer = pair.answer.strip().lower()
    # Another check names the word for yes or no, where the project has set one.
    if answer != pair.english_answer.strip().lower() or (is_yes_or_no(answer) and conventions.yes):
        return
    # Many answers are the same in both languages, but not in two scripts.
    other_script = LATIN.search(answer) and not (LATIN.search(question) or is_empty(question))
    if other_script or NEVER_BORROWED.fullmatch(answer):
        yield Flaw(ANSWER, gettext("The answer is still in English."), whole(pair.answer))


@check("No question mark", prior=0.8)
def question_mark(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    if _lacks_mark(pair) and (last := LAST_WORD.match(pair.question)):
        yield Flaw(QUESTION, gettext("The question mark is missing."), [last.span(1)])


def _may_repeat(text: str) -> bool:
    """Rules out nearly every text, in a fraction of the time that looking for a loop takes."""
    found = WORD.findall(text.lower())
    return len(set(found)) < len(found) or any(map(_word_loops, found))


@lru_cache(maxsize=20_000)
def _word_loops(word: str) -> bool:
    return loops("", word)


def _lacks_mark(pair: Pair) -> bool:
    is_asked = "?" in pair.english_question or not pair.english_question
    return is_asked and not (QUESTION_MARK.search(pair.question) or NO_MARK.search(pair.question))


CHECKS = [empty, looping, truncated, untranslated, question_mark]
