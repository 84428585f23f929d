"""Whether an item is worded like the rest of its project."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import regex

from annotation.language.checks.base import (
    ANSWER,
    QUESTION,
    WORD,
    Conventions,
    Flaw,
    Pair,
    Span,
    Term,
    Wording,
    check,
    spans_of,
    whole,
)
from annotation.language.grammar import Grammar
from annotation.language.phrases import is_unspaced, token_spans, tokens
from annotation.messages import gettext

RARER_BY = 4  # a machine wording is odd if another is this many times as frequent


@check("Translated in two ways", prior=0.45)
def inconsistent(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    question = pair.question.strip()
    if pair.other_questions and (better := _better(question, pair.other_questions)):
        kept = tokens(better.text)
        spans = [at for at in token_spans(pair.question) if pair.question[slice(*at)] not in kept]
        yield Flaw(QUESTION, _elsewhere(better), spans)
    if pair.other_answers:
        grammar, english = conventions.grammar, pair.english_answer
        others = [
            Wording(_label(grammar, each.text, english), *each[1:]) for each in pair.other_answers
        ]
        # An answer may follow its own question, whatever others do.
        label = _label(grammar, pair.answer, english)
        if (better := _better(label, others)) and label not in question.casefold():
            yield Flaw(ANSWER, _elsewhere(better), whole(pair.answer))


@check("Against the glossary", prior=0.7)
def glossary(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    if not conventions.glossary:
        return
    for field, english, text in pair.fields():
        terms = [
            (term, spans)
            for word in dict.fromkeys(WORD.findall(english.lower()))
            for term in conventions.glossary.get(word, ())
            if (spans := spans_of(_phrase(term.english), english))
        ]
        for term, spans in terms:
            # "Mouse pad" has its own entry, which "mouse" does not overrule.
            longer = [span for other, found in terms if other is not term for span in found]
            if all(_within(span, longer) for span in spans):
                continue
            avoided = [span for each in term.avoid for span in spans_of(_stems(each), text)]
            preferred = spans_of(_stems(term.preferred), text)
            avoided = [span for span in avoided if not _within(span, preferred, or_equal=True)]
            if avoided or not (preferred or term.avoid):
                message = gettext("The glossary has “%(preferred)s” for “%(english)s”.")
                yield Flaw(field, message % term._asdict(), sorted(avoided), spans)


def by_first_word(terms: Iterable[Term]) -> dict[str, list[Term]]:
    """So that a long glossary costs no more than a short one."""
    index = defaultdict(list)
    for term in terms:
        for word in WORD.findall(term.english.lower())[:1]:
            index[word].append(term)
    return dict(index)


def _better(text: str, others: Sequence[Wording]) -> Wording | None:
    """What people validated instead, or else what the machine nearly always wrote instead."""
    validated: Counter[str] = Counter()
    machine: Counter[str] = Counter()
    for each in others:
        validated[each.text] += each.validated
        machine[each.text] += each.machine
    usual, count = validated.most_common(1)[0]
    if count:
        return Wording(usual, validated=count) if count > RARER_BY * validated[text] else None
    usual, count = machine.most_common(1)[0]
    return Wording(usual, count) if 0 < RARER_BY * machine[text] <= count else None


def _elsewhere(wording: Wording) -> str:
    if wording.validated:
        return gettext("Elsewhere, the same English was validated as “%s”.") % wording.text
    return gettext("Elsewhere, the same English is usually “%s”.") % wording.text


@lru_cache(maxsize=20_000)
def _label(grammar: Grammar, answer: str, english: str) -> str:
    return grammar.canonical(answer, english).casefold()


def _within(span: Span, others: Sequence[Span], or_equal: bool = False) -> bool:
    return any(a <= span[0] and span[1] <= b and (or_equal or span != (a, b)) for a, b in others)


@lru_cache(maxsize=20_000)
def _phrase(english: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(english.strip())}(?!\w)", re.IGNORECASE)


@lru_cache(maxsize=20_000)
def _stems(term: str) -> re.Pattern[str]:
    """Finds a term with other endings too, with no need to know the language."""
    stems = [
        re.escape(word[:-1]) + r"\w{0,3}"
        if len(word) > 3 and not is_unspaced(word[-1])
        else re.escape(word)
        for word in term.split()
    ]
    # Scripts without case often have no spaces either.
    edge = r"\b" if term.upper() != term.lower() else ""
    # A noun with a capital, as in German, may end a compound.
    start = "" if term.istitle() and len(term) > 3 else edge
    return regex.compile(start + (r"\s+".join(stems) or "(?!)") + edge, regex.IGNORECASE)


CHECKS = [inconsistent, glossary]
