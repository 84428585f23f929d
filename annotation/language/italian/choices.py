"""The options of an either/or question."""

import re
from typing import NamedTuple

from annotation.language.italian.lexicon import PREPOSITION
from annotation.language.italian.subjects import DETERMINER, one_of


class Choice(NamedTuple):
    span: tuple[int, int]
    bare: list[str]  # the options that no article or preposition makes into nouns
    could_describe: bool  # not "una mela o una pera", nor "in alto o in basso"


_CHOICE = re.compile(
    r"\b(?:(?P<before>\w+)['\s]+)?(?P<words>(?P<first>\w+),?\s+(?:o|od|oppure)\s+"
    rf"{one_of('è e sono sembra sembrano forse invece')}*(?P<second>\w+))",
    re.I,
)
_PLACE = re.compile(
    r"(?:in|a|al|all) (?:alto|basso|cima|fondo|aperto|chiuso|interno|esterno)|\w* "
    r"(?:destr[ao]|sinistr[ao]|superiore|inferiore|sopra|sotto|davanti|dietro|dentro|fuori|su|giù)"
)


def choice_in(question: str) -> Choice | None:
    choice = _CHOICE.search(question)
    if not choice:
        return None
    before, _, first, second = (word.lower() for word in choice.groups(""))
    if _PLACE.fullmatch(f"{before} {first}") or re.fullmatch(DETERMINER, second):
        return Choice(choice.span("words"), [], could_describe=False)
    bare = [word for lead, word in ((before, first), (second, second)) if not _leads_noun(lead)]
    return Choice(choice.span("words"), bare, could_describe=True)  # even "di legno o di metallo"


def _leads_noun(word: str) -> bool:
    return bool(PREPOSITION.fullmatch(word) or re.fullmatch(DETERMINER, word))
