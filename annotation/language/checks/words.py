"""The few words that checks look for. A language without them skips those checks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field


def any_of(alternatives: str) -> re.Pattern[str]:
    """Whole words in any case, from patterns that spaces separate. `_` stands for a space."""
    choice = "|".join(alternatives.split()).replace("_", r"\s+")
    return re.compile(rf"\b(?:{choice})\b", re.IGNORECASE)


@dataclass(frozen=True)
class Words:
    left: re.Pattern[str] | None = None
    right: re.Pattern[str] | None = None
    negation: re.Pattern[str] | None = None
    alternative: re.Pattern[str] | None = None
    dangling: re.Pattern[str] | None = None  # no sentence ends on one
    numbers: Mapping[int, re.Pattern[str]] = field(default_factory=dict)
    shortest: float = 0.4  # the share of its English length that a whole question can shrink to


def numbers_from_two(names: str) -> dict[int, re.Pattern[str]]:
    """One is left out, because it is also an article and a pronoun."""
    return {value: any_of(name) for value, name in enumerate(names.split(), 2)}


# Languages that have no module of their own.
WORDS = {
    # Vowel signs are not \w, so \b would not find the end of a Bengali word.
    "bn": Words(left=re.compile("বাম|বাঁ(?![ধশক])"), right=re.compile("ডান(?!া)")),
    "de": Words(
        left=any_of(r"link\w*"),
        right=any_of("recht(?:s|e[mnrs]?)"),
        negation=any_of(r"nicht\w* kein\w* ohne weder un\w{4,}"),
        alternative=any_of("oder"),
        numbers=numbers_from_two(r"zwei|beide\w* drei vier fünf sechs sieben acht neun zehn"),
    ),
    "es": Words(
        left=any_of("izquierd[oa]s?"),
        right=any_of("derech[oa]s?"),
        negation=any_of(r"no ni sin ning[uú]n\w*"),
        alternative=any_of("o u"),
        numbers=numbers_from_two("dos|amb[oa]s tres cuatro cinco seis siete ocho nueve diez"),
    ),
    "fr": Words(
        left=any_of("gauches?"),
        right=any_of("droite?s?"),
        negation=any_of("ne n pas non ni sans aucune?"),
        alternative=any_of("ou soit"),
        numbers=numbers_from_two("deux trois quatre cinq six sept huit neuf dix"),
    ),
}
