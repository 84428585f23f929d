"""The few words that checks look for. A language without them skips those checks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import regex

from annotation.language.phrases import whole_words

FIRST_MARK = "\u0300"


def any_of(alternatives: str) -> re.Pattern[str]:
    """Whole words in any case, from patterns that spaces separate. `_` stands for a space."""
    choice = "|".join(alternatives.split()).replace("_", r"\s+")
    if max(choice) < FIRST_MARK:  # `re` is faster, but its \b knows only alphabets
        return re.compile(rf"\b(?:{choice})\b", re.IGNORECASE)
    return regex.compile(whole_words(choice), regex.IGNORECASE)


@dataclass(frozen=True)
class Words:
    left: re.Pattern[str] | None = None
    right: re.Pattern[str] | None = None
    negation: re.Pattern[str] | None = None
    alternative: re.Pattern[str] | None = None
    dangling: re.Pattern[str] | None = None  # no sentence ends on one
    numbers: Mapping[int, re.Pattern[str]] = field(default_factory=dict)
    shortest: float = 0.3  # the share of its English length that a whole question can shrink to


def numbers_from_two(names: str) -> dict[int, re.Pattern[str]]:
    """One is left out, because it is also an article and a pronoun."""
    return {value: any_of(name) for value, name in enumerate(names.split(), 2)}
