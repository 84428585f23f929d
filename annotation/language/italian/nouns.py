"""A noun's gender and number, and its plural."""

import re

from annotation.language.italian.adjectives import adjective
from annotation.language.italian.lexicon import (
    FEMININE,
    FEMININE_PLURAL,
    MASCULINE,
    MASCULINE_PLURAL,
    NOUNS,
    PREPOSITION,
    regular_plural,
)
from annotation.language.wordlists import pairs

_IRREGULAR = pairs(NOUNS["irregular_plurals"])
_FEMININE = NOUNS["feminine_in_e"] | NOUNS["other_feminine"] | NOUNS["invariable_feminine"]
_MASCULINE = NOUNS["masculine_in_e"] | NOUNS["masculine_in_a"] | NOUNS["invariable_masculine"]
_NOT_ONE = set(_IRREGULAR.values()).union(
    NOUNS["invariable_feminine"],
    NOUNS["invariable_masculine"],
    NOUNS["collective"],
    NOUNS["singular_or_plural"],
)
_FEMININE_SUFFIX = re.compile(r"(?:[sz]ione|trice|[aiu]ggine|udine)$")
_MASCULINE_SUFFIX = re.compile(r"(?:[ts]ore|[ai]bile)$")
# A verb and its object, as in portasapone: masculine, and mostly invariable.
_COMPOUND = re.compile(
    r"(?:acchiappa|accendi|appendi|apri|asciuga|aspira|attacca|carica|copri|ferma|macina|para|porta"
    r"|scola|spargi|stuzzica|taglia|tosta|trita)-?\w{4,}"
)


def genders(singular: str) -> set[int]:
    """Both, where the word does not tell."""
    if singular in _FEMININE or _FEMININE_SUFFIX.search(singular):
        return {FEMININE}
    if singular in NOUNS["either_gender"] or singular.endswith("ista"):
        return {MASCULINE, FEMININE}
    if singular in _MASCULINE or _MASCULINE_SUFFIX.search(singular) or _COMPOUND.match(singular):
        return {MASCULINE}
    if singular.endswith(("a", "tà")):
        return {FEMININE}
    return {MASCULINE, FEMININE} if singular.endswith(("e", "i")) else {MASCULINE}


def names_one(phrase: str) -> bool:
    """Whether the phrase starts with a countable noun that is plainly singular."""
    noun = phrase.partition(" ")[0]
    if noun in _NOT_ONE or PREPOSITION.fullmatch(noun):
        return False
    if noun.endswith("e"):  # cane, but donne
        return noun in NOUNS["either_gender"] or (len(genders(noun)) == 1 and not _fixed(noun))
    return noun.endswith(("o", "a")) and not _fixed(noun)


def _fixed(noun: str) -> bool:
    """A compound that does not change in the plural."""
    inflects = noun.endswith(("mano", "letto", "io", "ino", "tore", "trice"))
    return bool(_COMPOUND.match(noun)) and not inflects


def is_plural_of(phrase: str, singular: str) -> bool:
    ambiguous = phrase.partition(" ")[0] in NOUNS["singular_or_plural"]
    return not ambiguous and names_one(singular) and pluralise(singular) == phrase


def pluralise(phrase: str) -> str:
    """The first noun and the adjectives after it: `orso bruno di peluche`."""
    noun, *rest = phrase.split()
    feminine = genders(noun) == {FEMININE}
    plural = _IRREGULAR.get(noun) or regular_plural(noun)
    if noun.endswith("a") and not feminine:
        plural = f"{noun[:-1]}i"
    form = FEMININE_PLURAL if feminine or plural.endswith("a") else MASCULINE_PLURAL
    words = [plural]
    for word in rest:
        if found := adjective(word):
            words.append(found.forms[form])
        elif re.search(r"(?:[ai]le|are|[ae]nte|ic[oa]|ari[oa])$", word):
            words.append(regular_plural(word))
        else:
            break
    return " ".join(words + rest[len(words) - 1 :])
