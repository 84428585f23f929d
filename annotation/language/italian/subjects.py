"""The gender and number of a noun phrase, mostly from its article."""

import re
from typing import NamedTuple

from annotation.language.italian.adjectives import Use, adjective
from annotation.language.italian.lexicon import (
    FEMININE,
    FEMININE_PLURAL,
    MASCULINE,
    MASCULINE_PLURAL,
)
from annotation.language.italian.nouns import genders


class Subject(NamedTuple):
    words: str
    forms: frozenset[int]  # which of an adjective's forms could agree with it


def one_of(words: str) -> str:
    """A pattern for any one of the words, with the spaces or apostrophe after it."""
    return rf"(?:(?:{'|'.join(words.split())})\b['\s,]*+)"


_DETERMINERS = {
    word: form
    for form, words in {
        MASCULINE: "il lo un uno quel quello questo del dello",
        FEMININE: "la una quella questa della",
        MASCULINE_PLURAL: "i gli quei quegli questi alcuni dei degli",
        FEMININE_PLURAL: "le quelle queste alcune delle",
        None: "l quell quest dell",
    }.items()
    for word in words.split()
}
_POSSESSIVES = one_of("suo sua suoi sue loro mio mia miei mie tuo tua tuoi tue due tre quattro")
DETERMINER = one_of(" ".join(_DETERMINERS))
_PHRASE = re.compile(rf"({DETERMINER}){_POSSESSIVES}?([\w-]+)(?:\s+([\w-]+))?", re.I)
_AND = re.compile(rf"\s+ed?\s+(?={DETERMINER})", re.I)


def subject_at(question: str, start: int) -> Subject | None:
    """The noun phrase that starts there, or two that are joined by `e`."""
    first = _phrase_at(question, start)
    joined = first and _AND.match(question, start + len(first.words))
    if not (first and joined and (second := _phrase_at(question, joined.end()))):
        return first
    feminine = first.forms | second.forms <= {FEMININE, FEMININE_PLURAL}
    form = FEMININE_PLURAL if feminine else MASCULINE_PLURAL
    return Subject(first.words + joined[0] + second.words, frozenset({form}))


def implied_by(words: str, adjectives: list[str]) -> Subject | None:
    """The subject that is left unsaid in "È aperta o chiusa?", if the adjectives agree on it."""
    forms = frozenset(range(4))
    for word in adjectives:
        if found := adjective(word):
            forms = frozenset(form for form in forms if found.forms[form] == word)
    return Subject(words, forms) if 0 < len(forms) < 4 else None


def _phrase_at(question: str, start: int) -> Subject | None:
    phrase = _PHRASE.match(question, start)
    if not phrase:
        return None
    determiner, word, following = (part.lower() for part in phrase.groups(""))
    noun = 3 if _comes_before_its_noun(word, following) else 2
    form = _DETERMINERS.get(re.split(r"\W", determiner)[0])
    if determiner.startswith("un'"):
        form = FEMININE
    forms = _elided(phrase[noun].lower(), word, following) if form is None else {form}
    return Subject(question[start : phrase.end(noun)], frozenset(forms))


_BEFORE_NOUNS = re.compile(
    r"(?:grand|piccol|vecchi|giovan|altr|enorm|alt|lung|lungh|bell|nuov|antic|anzian|ampi|unic)[oaie]"
)
_NOT_A_NOUN = re.compile(r"è|e|che|sono|sembra|ha|a|in|di|con|(?:a|da|de|ne|su)(?:l|ll\w?|i|gli)?|")


def _comes_before_its_noun(word: str, following: str) -> bool:
    return bool(_BEFORE_NOUNS.fullmatch(word)) and not _NOT_A_NOUN.fullmatch(following)


def _elided(noun: str, *neighbours: str) -> set[int]:
    """`l'` hides the gender. The noun may show it, or else an adjective beside it."""
    possible = genders(noun)
    for word in neighbours:
        found = adjective(word)
        if len(possible) > 1 and found and found.use is not Use.USUALLY_NOUN:
            possible = {form for form in possible if found.forms[form] == word} or possible
    return possible
