"""What a check is given, and what it reports."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from annotation.language.checks.words import Words
from annotation.language.grammar import Grammar
from annotation.messages import gettext_noop

QUESTION, ANSWER = gettext_noop("question"), gettext_noop("answer")
WORD = regex.compile(r"\w+")  # `re` would end a word at a vowel sign
Span = tuple[int, int]  # in code points


class Wording(NamedTuple):
    """How often the project's other items translate the same English in one way."""

    text: str
    machine: int = 0
    validated: int = 0


class Pair(NamedTuple):
    """An item in both languages. The English is empty where it is not known."""

    english_question: str
    english_answer: str
    question: str
    answer: str
    other_questions: Sequence[Wording] = ()
    other_answers: Sequence[Wording] = ()

    def fields(self) -> tuple[tuple[str, str, str], ...]:
        """Each field's name, English and translation."""
        return (
            (QUESTION, self.english_question, self.question),
            (ANSWER, self.english_answer, self.answer),
        )


class Term(NamedTuple):
    english: str  # in lower case
    preferred: str
    avoid: tuple[str, ...] = ()


@dataclass(frozen=True)
class Conventions:
    """What holds for a whole project."""

    yes: str
    no: str
    grammar: Grammar
    words: Words
    glossary: Mapping[str, list[Term]] = field(default_factory=dict)  # by first English word


class Flaw(NamedTuple):
    field: str
    message: str
    spans: Sequence[Span] = ()
    english_spans: Sequence[Span] = ()


class Finding(NamedTuple):
    check: str
    field: str
    message: str
    spans: Sequence[Span] = ()
    english_spans: Sequence[Span] = ()


Finder = Callable[[Pair, Conventions], Iterator[Flaw]]


class Check(NamedTuple):
    id: str
    label: str
    prior: float  # the share of hits that are taken to need a correction, until revisions tell
    find: Finder


def check(label: str, prior: float) -> Callable[[Finder], Check]:
    """The function's name is the check's id, which is stored and appears in addresses."""
    return lambda find: Check(find.__name__, label, prior, find)


def spans_of(pattern: re.Pattern[str], text: str) -> list[Span]:
    return [match.span() for match in pattern.finditer(text)]


def whole(text: str) -> list[Span]:
    return [(0, len(text))]
