"""What kind of word an English answer is. This holds whatever it is translated into."""

from collections.abc import Iterable
from pathlib import Path

from inflection import pluralize

from annotation.language.wordlists import pairs, word_lists

_WORDS = word_lists(Path(__file__).with_suffix(".toml"))
_IRREGULAR = pairs(_WORDS["irregular_plurals"])
_PARTICLES = {"a", "an", "the", "at", "down", "up", "in", "on", "out", "around", "away", "off"}
# What follows the verb in "brushing teeth", as against the noun in "cutting board".
_OBJECTS = {"hands", "notes", "photo", "photos", "picture", "pictures", "teeth", "trick", "face"}


def is_action(english: str) -> bool:
    verb, *rest = english.lower().split() or [""]
    if not verb.endswith("ing") or verb in _WORDS["not_actions"]:
        return False
    return not rest or rest[0] in _PARTICLES | _OBJECTS or verb in ("taking", "playing")


def is_adjective(english: str) -> bool:
    word = _head(english)
    if word in _WORDS["adjectives"]:
        return True
    return word.endswith(("ed", "ful", "less", "ous")) and word not in _WORDS["not_participles"]


def is_plural(english: str) -> bool:
    """Several of something: `jeans` and `glasses` are one thing each."""
    word = _head(english)
    if word in _WORDS["not_plural"] or is_action(english):
        return False
    if word in _IRREGULAR.values() or (word.endswith("men") and word not in ("ramen", "abdomen")):
        return True
    return word.endswith("s") and not word.endswith(("ss", "ous", "'s"))


def is_singular(english: str) -> bool:
    """One countable thing, if it is a noun at all: not `hair`, `sheep` or `pants`."""
    word = _head(english)
    return not (is_plural(english) or word in _WORDS["not_plural"] or word in _WORDS["uncountable"])


def number_pairs(answers: Iterable[str]) -> list[tuple[str, str]]:
    """The (singular, plural) pairs among the answers, such as `woman` and `women`."""
    answers = set(answers)
    return sorted(
        (answer, plural)
        for answer in answers
        for plural in _plurals(answer) & answers
        if plural != answer and is_plural(plural)
    )


def _head(english: str) -> str:
    return english.lower().partition(" of ")[0].strip().rpartition(" ")[2]


def _plurals(english: str) -> set[str]:
    """Every spelling that its plural might have."""
    phrase, of, rest = english.partition(" of ")
    modifiers, space, noun = phrase.rpartition(" ")
    nouns = {pluralize(noun), _IRREGULAR.get(noun, noun), f"{noun}s", f"{noun}es"}
    return {f"{modifiers}{space}{plural}{of}{rest}" for plural in nouns}
