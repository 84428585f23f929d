"""The four forms of an adjective, or of a phrase that is built on one."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from annotation.language.italian.lexicon import ADJECTIVES, NOUNS, PREPOSITION, regular_plural
from annotation.language.wordlists import pairs


class Use(Enum):
    """How far a form can be trusted to be an adjective."""

    ADJECTIVE = auto()  # bianca
    SOMETIMES_NOUN = auto()  # rotonda
    USUALLY_NOUN = auto()  # coperta, and any word that is known only by its suffix


class Adjective(NamedTuple):
    forms: tuple[str, ...]
    use: Use = Use.ADJECTIVE
    posture: bool = False  # it can answer "what is she doing?"


_IRREGULAR = pairs(ADJECTIVES["irregular_plurals"])
_SUFFIX = re.compile(r"(\w{2,}(?:os|at|it|ut|astr|issim))[oaie]")
_STARE, _ESSERE = ("sta", "sta", "stanno", "stanno"), ("è", "è", "sono", "sono")
_VERBS = {form: verb for verb in (_STARE, _ESSERE) for form in verb}


def _inflect(masculine: str) -> tuple[str, ...]:
    feminine = re.sub("o$", "a", masculine)
    plural = _IRREGULAR.get(masculine) or regular_plural(masculine)
    return masculine, feminine, plural, regular_plural(feminine)


_KNOWN = {
    form: forms
    for kind in ("colours", "shades", "postures", "others")
    for forms in map(_inflect, sorted(ADJECTIVES[kind]))
    for form in forms
}


@lru_cache(maxsize=16384)
def adjective(phrase: str) -> Adjective | None:
    """Any form of `bianco`, `bianco e nero`, `non cotto`, `sta seduto` or `privo di foglie`."""
    first, _, rest = phrase.partition(" ")
    if not rest:
        return _word(first)
    if first in _VERBS or first in ADJECTIVES["adverbs"]:
        found = adjective(rest) if rest.count(" ") < 6 else None
        before = _VERBS.get(first, (first,) * 4)
        return found and Adjective(_joined(before, found.forms), posture=found.posture)
    head = _word(first)
    link, _, last = rest.partition(" ")
    if head and link in ("e", "ed") and (other := _conjunct(last)):
        return head._replace(forms=_joined(head.forms, (link,) * 4, other))
    if head and PREPOSITION.fullmatch(link.partition("'")[0]):
        return head._replace(forms=_joined(head.forms, (rest,) * 4))
    if link in ("e", "ed") and first in ADJECTIVES["invariable_colours"] and (tail := _word(last)):
        return tail._replace(forms=_joined((f"{first} {link}",) * 4, tail.forms))
    return _compound_colour(first, rest)


def plainly_describes(word: str) -> bool:
    """Whether the word, standing alone after a verb, can hardly be a noun."""
    if word in ADJECTIVES["invariable_colours"] or word in ADJECTIVES["invariable"]:
        return True
    return _word(word) is not None and word not in ADJECTIVES["usually_nouns"]


def _word(word: str) -> Adjective | None:
    if forms := _KNOWN.get(word):
        use = Use.SOMETIMES_NOUN if word in ADJECTIVES["sometimes_nouns"] else Use.ADJECTIVE
        use = Use.USUALLY_NOUN if word in ADJECTIVES["usually_nouns"] else use
        return Adjective(forms, use, forms[0] in ADJECTIVES["postures"])
    if (suffixed := _SUFFIX.fullmatch(word)) and not _is_noun(suffixed[1], word):
        return Adjective(_inflect(f"{suffixed[1]}o"), Use.USUALLY_NOUN)
    return None


def _is_noun(stem: str, word: str) -> bool:
    return word in NOUNS["feminine_in_e"] or any(
        stem + ending in NOUNS["like_participles"] for ending in "oa"
    )


def _conjunct(word: str) -> tuple[str, ...] | None:
    return (word,) * 4 if word in ADJECTIVES["invariable_colours"] else _KNOWN.get(word)


def _compound_colour(first: str, second: str) -> Adjective | None:
    """`grigio scuro` is the same for every noun, though a translation may write `grigia scura`."""
    colour, shade = _conjunct(first), _KNOWN.get(second)
    is_colour = colour and colour[0] in ADJECTIVES["colours"] | ADJECTIVES["invariable_colours"]
    if colour and is_colour and shade and shade[0] in ADJECTIVES["shades"]:
        use = Use.ADJECTIVE if first in _KNOWN else Use.USUALLY_NOUN  # "oliva scura"
        return Adjective((f"{colour[0]} {shade[0]}",) * 4, use)
    return None


def _joined(*parts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(" ".join, zip(*parts, strict=True)))
