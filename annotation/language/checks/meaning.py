"""Small words whose loss changes what is asked."""

import re
from collections.abc import Iterator

import regex

from annotation.language.checks import english as en
from annotation.language.checks.base import QUESTION, Conventions, Flaw, Pair, check, spans_of
from annotation.messages import gettext, gettext_noop

DIGITS = re.compile(r"\d+")


@check("Left and right", prior=0.9)
def left_right(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    left, right = conventions.words.left, conventions.words.right
    if not (left and right):
        return
    for field, english, text in pair.fields():
        if "left" not in english and "right" not in english:
            continue
        wanted, found = _sides(english, en.LEFT, en.RIGHT), _sides(text, left, right)
        # "Left or right" may be turned round, and a repeated side may be said once.
        arranged = sorted if en.OR.search(english) else list
        turned = len(wanted) == len(found) and arranged(wanted) != arranged(found)
        if wanted and (set(wanted) != set(found) or turned):
            message = gettext("The English says %(wanted)s, but the %(field)s says %(found)s.")
            yield Flaw(
                field,
                message % {"wanted": _said(wanted), "field": gettext(field), "found": _said(found)},
                sorted(spans_of(left, text) + spans_of(right, text)),
                sorted(spans_of(en.LEFT, english) + spans_of(en.RIGHT, english)),
            )


@check("Lost negation", prior=0.85)
def lost_negation(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    negation = conventions.words.negation
    spans = spans_of(en.NEGATION, pair.english_question)
    if spans and negation and not negation.search(pair.question):
        message = gettext("The English has a negation that the question lacks.")
        yield Flaw(QUESTION, message, (), spans)


@check("Lost number", prior=0.8)
def lost_number(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    names = conventions.words.numbers
    for field, english, text in pair.fields():
        for number in en.NUMBER.finditer(english):
            value = en.NUMBERS.get(number[0].casefold()) or int(number[0])
            if value in map(int, DIGITS.findall(text)):
                continue
            # A number in words can be missed only where the language's words for it are known.
            if not names[value].search(text) if value in names else number[0].isdigit():
                message = gettext("The number “%s” is missing.") % number[0]
                yield Flaw(field, message, (), [number.span()])


@check("Lost option", prior=0.7)
def lost_option(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    alternative, negation = conventions.words.alternative, conventions.words.negation
    if not alternative or " or " not in pair.english_question:
        return
    spans = spans_of(en.OR, pair.english_question)
    if not alternative.search(pair.question):
        message = gettext("The English offers a choice that the question lacks.")
        yield Flaw(QUESTION, message, (), spans)
    elif not (negation and negation.search(pair.question)):
        twice = rf"\b(\w{{3,}})\s+(?:{alternative.pattern})\s+(?:\w{{1,3}}\s+)?\1\b\s*[?\u061f]"
        if same := regex.search(twice, pair.question, regex.IGNORECASE):
            message = gettext("Both options became the same word.")
            yield Flaw(QUESTION, message, [same.span()], spans)


def _sides(text: str, left: re.Pattern[str], right: re.Pattern[str]) -> list[str]:
    found = [(match.start(), gettext_noop("left")) for match in left.finditer(text)]
    found += [(match.start(), gettext_noop("right")) for match in right.finditer(text)]
    return [side for _, side in sorted(found)]


def _said(sides: list[str]) -> str:
    return gettext(" and ").join(map(gettext, sides)) or gettext("neither")


CHECKS = [left_right, lost_negation, lost_number, lost_option]
