"""Whether the answer fits its question."""

from collections.abc import Iterator

from annotation.faults import is_empty, words
from annotation.language.checks import english as en
from annotation.language.checks.base import ANSWER, WORD, Conventions, Flaw, Pair, check, whole
from annotation.language.folding import fold, same_word
from annotation.language.phrases import is_unspaced
from annotation.language.punctuation import trim
from annotation.messages import gettext


@check("Yes or no", prior=0.95)
def yes_no(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    english = pair.english_answer.strip().lower()
    given = trim(pair.answer)
    if not (english and given and conventions.yes and conventions.no):
        return
    if wanted := {"yes": conventions.yes, "no": conventions.no}.get(english):
        if not same_word(given, wanted):
            message = gettext("The English answer is “%(english)s”, so this one is “%(wanted)s”.")
            yield Flaw(ANSWER, message % {"english": english, "wanted": wanted}, whole(pair.answer))
    elif same_word(given, conventions.yes) or same_word(given, conventions.no):
        yield Flaw(ANSWER, gettext("The English answer is not yes or no."), whole(pair.answer))


@check("Not among the options", prior=0.5)
def not_an_option(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    english, answer = pair.english_question, pair.english_answer.strip()
    if " or " not in english or not answer or en.is_yes_or_no(answer) or is_empty(pair.answer):
        return
    question = fold(pair.question)
    offered = WORD.findall(question)
    # Short words are articles and auxiliaries, which a list of options may leave out.
    given = words(fold(pair.answer))
    longest = max(given, key=len)
    if is_unspaced(longest):
        longest = longest[: max(2, len(longest) - 2)]  # without a particle or an ending
    is_offered = longest in question or any(_same_stem(longest, each) for each in offered)
    if not is_offered and answer.lower() in english.lower():
        message = gettext(
            "The answer is not one of the question's options. Use the same word in both."
        )
        yield Flaw(ANSWER, message, whole(pair.answer))


@check("Lost plural", prior=0.6)
def lost_plural(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    english = pair.english_answer
    if not en.is_yes_or_no(english) and conventions.grammar.lost_plural(english, pair.answer):
        message = gettext("“%s” is plural, but the answer is singular.") % english
        yield Flaw(ANSWER, message, whole(pair.answer))


@check("Does not agree", prior=0.5)
def agreement(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    if en.is_yes_or_no(pair.english_answer):
        return
    answer = pair.answer.strip()
    agreed = conventions.grammar.agree(pair.question, answer, pair.english_answer)
    if answer.casefold() not in map(str.casefold, (agreed.answer, *agreed.also_right)):
        noun = f"“{agreed.noun}”" if agreed.noun else gettext("the question")
        message = gettext("To agree with %(noun)s, write “%(answer)s”.")
        yield Flaw(ANSWER, message % {"noun": noun, "answer": agreed.answer}, whole(pair.answer))


def _same_stem(one: str, other: str) -> bool:
    """Endings are the business of the agreement check."""
    stem = max(3, min(len(one), len(other)) - 2)
    return one[:stem] == other[:stem]


CHECKS = [yes_no, not_an_option, lost_plural, agreement]
