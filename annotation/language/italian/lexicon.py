"""The word lists, and the spelling of plurals, which nouns and adjectives share."""

import re
from pathlib import Path

from annotation.language.wordlists import word_lists

ADJECTIVES, NOUNS, VERBS = (
    word_lists(Path(__file__).with_name("words") / f"{name}.toml")
    for name in ("adjectives", "nouns", "verbs")
)

# The four forms of an adjective, in this order.
MASCULINE, FEMININE, MASCULINE_PLURAL, FEMININE_PLURAL = range(4)

PREPOSITION = re.compile(
    r"(?:a|da|de|ne|su)(?:l|ll[aeo]?|i|gli)|a|ad|con|d|da|di|fra|in|per|senza|su|tra"
)

_PLURAL_ENDINGS = [
    (re.compile(ending), plural)
    for ending, plural in (
        (r"(?<=..ic)o$", "i"),  # metallico
        (r"(?<=[cg])o$", "hi"),  # bianco, lungo
        (r"(?<=[cg])a$", "he"),
        (r"(?<=[^aeiou][cg])ia$", "e"),  # liscia, but grigia
        (r"a$", "e"),
        (r"(i?o|e)$", "i"),
    )
]


def regular_plural(word: str) -> str:
    for ending, plural in _PLURAL_ENDINGS:
        if ending.search(word):
            return ending.sub(plural, word)
    return word
