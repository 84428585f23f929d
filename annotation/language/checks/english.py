"""What checks read from the English."""

import re
from functools import lru_cache

from annotation.language.checks.words import any_of

LEFT = any_of("left")
RIGHT = any_of("right(?!_(?:next|behind|above|below|beside|under|in_front|now))")
NEGATION = any_of(r"not \w+n't without never neither")
OR = any_of("or")
_NUMBER_NAMES = "two three four five six seven eight nine ten"
NUMBERS = {name: value for value, name in enumerate(_NUMBER_NAMES.split(), 2)}
NUMBER = re.compile(any_of(rf"\d+ {_NUMBER_NAMES}").pattern, re.IGNORECASE | re.ASCII)
# Words that few other languages spell alike, and none borrows.
FUNCTION_WORDS = any_of("the what which who where how there that this these does and with")
NEVER_BORROWED = any_of(
    "white black brown green blue yellow gray grey purple tan dark left right top bottom small"
    " large little tall short narrow wide thin thick heavy young empty closed clean dirty off wood"
    " wooden leather woman women boy girl child people male female chair shelf desk horse"
)

_PLACES = (
    "in_front_of behind(?:_of)? above below beneath under(?:neath)? beside(?:_of)? next_to near"
    " around(?:_of)? inside(?:_of)? on_top_of atop to_the_(?:left|right)_of on in"
)
_STRANDED = re.compile(
    rf"{any_of(_PLACES).pattern}(?=\s*[?,]|\s*$|\s+(?:called|have|made|doing)\b)", re.IGNORECASE
)
_SUBJECT = any_of("the this that these those he she it they")
# "Is the lamp off or on?", "What does he have on?"
_NO_PREPOSITION = re.compile(r"\b(?:or|and|both|turned|switched|ha(?:ve|s))\s+$", re.IGNORECASE)
_WH_OR_CLAUSE = re.compile(r"^wh(?:at|ich|o)\b|\b(?:is|are)\s+$", re.IGNORECASE)


@lru_cache(maxsize=1)  # a check asks, and then the risk model
def stranded_preposition(question: str) -> re.Match[str] | None:
    """One whose object came earlier, as in "What is the cat on?"."""
    match = _STRANDED.search(question)
    if not match:
        return None
    before = question[: match.start()]
    is_stranded = _SUBJECT.search(before) and _WH_OR_CLAUSE.search(before)
    return match if is_stranded and not _NO_PREPOSITION.search(before) else None


def is_yes_or_no(answer: str) -> bool:
    return answer.strip().lower() in ("yes", "no")
