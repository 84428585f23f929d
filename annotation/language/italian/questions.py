"""What a question asks for, and of which noun.

A question names its subject first, straight after the words that ask. Machine translation garbles
what follows ("la mucca che la recinzione è a destra di"), so little of that is read.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from annotation.language.italian.adjectives import adjective, plainly_describes
from annotation.language.italian.lexicon import PREPOSITION
from annotation.language.italian.subjects import DETERMINER, Subject, one_of, subject_at


class Asks(Enum):
    QUALITY = auto()  # Di che colore è ...? È aperta o chiusa?
    CHOICE = auto()  # between bare words that may be nouns
    ACTION = auto()  # Cosa sta facendo ...?
    THING = auto()  # Chi ...? Dove ...? Che animale ...?
    UNKNOWN = auto()


class Question(NamedTuple):
    asks: Asks
    subject: Subject | None = None


_ATTRIBUTE = one_of(
    "colore colori colorazione tono tonalità tinta sfumatura dimensione dimensioni grandezza taglia"
    " misura misure altezza lunghezza larghezza ampiezza profondità spessore peso forma aspetto"
    " modello schema motivo fantasia consistenza età razza etnia gruppo.etnico sesso stato condizione"
    " espressione umore posa"
)
_COPULA = "è e sono sia siano era erano sembra sembrano sembri pare paiono appare appaiono"
_HAS = "ha hanno abbia abbiano indossa indossano indossando tiene tengono tenendo"
_LINKS = one_of(
    f"{_COPULA} ha hanno abbia abbiano essere avere fa fanno fare faccia facciano facendo fatto"
    " fatta fatti fatte sta stanno stia stiano va vanno risulta risultano presenta presentano"
    " funziona funzionano guarda guardano guardare sente sentono pensi pensate credi credete"
    " diresti ritieni che si ci ti vi secondo te voi forse oggi può potrebbe possono potrebbero"
    " tutti tutte entrambi entrambe"
)
_WHICH = rf"{one_of('di a in')}?{one_of('che quale quali qual')}{one_of('tipo.di')}?{_ATTRIBUTE}"
_HOW = rf"{one_of('quanti.anni come com')}|{one_of('per')}?{one_of('quanto quanta quant')}"
_SETTING = rf"(?:{one_of('in nella nell nel')}[\w' ]+,\s*)?"


def _opening(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\W*{_SETTING}{_LINKS}*?(?:{pattern}){_LINKS}*", re.I)


_OPENINGS = (
    (Asks.THING, _opening(r"come\s+(?:si\s+|è\s+|viene\s+|sono\s+)?chiam")),
    # Qual è il colore della ...
    (Asks.QUALITY, _opening(rf"qual[ei]?\W+{_LINKS}*{DETERMINER}{_ATTRIBUTE}{one_of('di')}?")),
    # Quanto è pulita la ...
    (Asks.QUALITY, _opening(rf"(?:per\s+)?quanto\s+{_LINKS}*(?!{DETERMINER})\w+\s+")),
    (Asks.QUALITY, _opening(f"{_WHICH}|{_HOW}")),
    (Asks.ACTION, _opening(r"(?:che\s+)?(?:cosa?|che)\W+(?=.*\bfa(?:nno|cendo|ccia|cciano)?\b)")),
    (Asks.THING, _opening(rf"(?:\w+\W+){{0,3}}?{one_of('chi cosa cos dove dov')}(?<!la cosa )")),
    (Asks.THING, _opening(rf"{one_of('di a in su da con')}?{one_of('quale quali qual')}")),
)
_WHAT = re.compile(r"\W*(?:(?:di|a|in|su|da|con)\s+)?che\b", re.I)
_STATEMENT = _opening("")
_ASKS_AT_THE_END = re.compile(rf"\b(?:{_WHICH}|(?:quanto|come|quanti anni)\W*$)", re.I)
_DOES = re.compile(r"\b(?:fa|fanno|facendo)\b", re.I)
_CHOICE = re.compile(
    rf"\b(?:(\w+)['\s]+)?(\w+),?\s+(?:o|od|oppure)\s+{one_of(f'{_COPULA} forse invece')}*(\w+)",
    re.I,
)
_VERB = re.compile(
    rf"\b(?:(?P<relative>che|cui|dove)\b(?!\s+{_ATTRIBUTE})|(?P<has>{one_of(_HAS)})"
    rf"|(?P<is>(?!e\s){one_of(f'{_COPULA} trova trovano')}))",
    re.I,
)


@lru_cache(maxsize=4096)
def read(question: str) -> Question:
    question = question.replace("\u2019", "'")
    for asks, opening in _OPENINGS:
        if opened := opening.match(question):
            named = None if asks is Asks.THING else subject_at(question, opened.end())
            return Question(asks, named)
    if _WHAT.match(question):
        return Question(Asks.THING)
    return _statement(question)


def _statement(question: str) -> Question:
    """La porta è aperta o chiusa? La porta ha quale colore?"""
    opened = _STATEMENT.match(question)
    start = opened.end() if opened else 0
    subject = subject_at(question, start)
    options = _options(question)
    if _ASKS_AT_THE_END.search(question, start) or any(map(plainly_describes, options)):
        asks = Asks.QUALITY
    elif options:
        asks = Asks.CHOICE
    else:
        asks = Asks.ACTION if _DOES.search(question) else Asks.UNKNOWN
    return Question(asks, subject and _described(question, start, subject))


def _options(question: str) -> list[str]:
    """The words on either side of `o`, unless an article or a preposition makes them nouns."""
    choice = _CHOICE.search(question)
    if not choice:
        return []
    before, first, second = (word.lower() for word in choice.groups(""))
    if not _introduces_noun(before):
        return [first] if _introduces_noun(second) else [first, second]
    # "di legno o metallica", but not "in alto o basso"
    return [] if _introduces_noun(second) or adjective(first) else [second]


def _introduces_noun(word: str) -> bool:
    return bool(PREPOSITION.fullmatch(word) or re.fullmatch(DETERMINER, word))


def _described(question: str, start: int, subject: Subject) -> Subject | None:
    """The subject, unless the main verb brings in another noun: "L'uomo ha i capelli ...?"."""
    open_clauses = 0
    for verb in _VERB.finditer(question, start):
        if verb["relative"]:
            open_clauses += 1
        elif open_clauses:
            open_clauses -= 1
        elif verb["has"] and not _ASKS_AT_THE_END.match(question, verb.end()):
            return subject_at(question, verb.end())
        else:
            indefinite = question[verb.end() :].lower().startswith(("un ", "una ", "uno ", "un'"))
            return subject_at(question, verb.end()) if indefinite else subject
    return subject
