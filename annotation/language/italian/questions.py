"""What a question asks for, and of which noun.

A question names its subject first, straight after the words that ask. Machine translation garbles
what follows ("la mucca che la recinzione è a destra di"), so little of that is read.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from annotation.language.italian.adjectives import plainly_describes
from annotation.language.italian.choices import Choice, choice_in
from annotation.language.italian.subjects import DETERMINER, Subject, implied_by, one_of, subject_at


class Asks(Enum):
    QUALITY = auto()  # Di che colore è ...? È aperta o chiusa?
    CHOICE = auto()  # between words that may be nouns
    ACTION = auto()  # Cosa sta facendo ...?
    THING = auto()  # Chi ...? Dove ...? Che animale ...?
    UNKNOWN = auto()


class Question(NamedTuple):
    asks: Asks
    subject: Subject | None = None


_ATTRIBUTE = one_of(
    "colore colori colorazione tono tonalità tinta sfumatura dimensione dimensioni grandezza taglia"
    " misura misure altezza lunghezza larghezza ampiezza profondità spessore peso forma aspetto"
    " modello schema motivo fantasia consistenza età razza etnia gruppo.etnico sesso stato"
    " condizione condizioni disegno espressione umore posa posizione"
)
_IS = "è sono sia siano era erano sembra sembrano sembri pare paiono appare appaiono"
_HAS = "ha hanno abbia abbiano"
_LINKS = one_of(
    f"{_IS} {_HAS} e essere avere fa fanno fare faccia facciano facendo fatto fatta fatti fatte sta"
    " stanno stia stiano va vanno risulta risultano presenta presentano funziona funzionano guarda"
    " guardano guardare sente sentono pensi pensate credi credete diresti ritieni che si ci ti vi"
    " secondo te voi forse oggi può potrebbe possono potrebbero tutti tutte entrambi entrambe"
    " invece vedi sai dimmi descrive meglio principale predominante dipint[aeio] verniciat[aeio]"
)
_WHICH = rf"{one_of('di a in')}?{one_of('che quale quali qual')}{one_of('tipo.di')}?{_ATTRIBUTE}"
_WHAT = one_of("qual quale quali cosa cos")
_HOW = rf"{one_of('quanti.anni come com')}|{one_of('per')}?{one_of('quanto quanta quant')}"
_SETTING = rf"(?:{one_of('in.quest[ao]? nella nell nel sulla sull sul')}\w+[\s,]+)?"  # Nella foto


def _opening(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\W*{_SETTING}{_LINKS}*?(?:{pattern}){_LINKS}*", re.I)


# The first that matches is the one; the subject starts where it ends.
_OPENINGS = (
    (Asks.THING, _opening(r"com[e'].*\bchiam|che\s+razza\s+di\b")),
    # Qual è il colore della ...
    (Asks.QUALITY, _opening(rf"{_WHAT}{_LINKS}*{DETERMINER}{_ATTRIBUTE}{one_of('di')}?")),
    # Quanto è pulita la ...
    (Asks.QUALITY, _opening(rf"(?:per\s+)?quant(?:o\s+|'){_LINKS}*(?!{DETERMINER})\w+[\s,]+")),
    (Asks.QUALITY, _opening(f"{_WHICH}|{_HOW}")),
    (Asks.ACTION, _opening(r"(?:che\s+)?(?:cosa?|che)\W+(?=.*\bfa(?:nno|cendo|ccia|cciano)?\b)")),
    (Asks.THING, _opening(rf"(?:\w+\W+){{0,3}}?(?<!\w[ae] ){one_of('chi cosa cos dove dov')}")),
    (Asks.THING, _opening(rf"{one_of('di a in su da con')}?{one_of('quale quali qual')}")),
    (Asks.THING, re.compile(rf"\W*{one_of('di a in su da con')}?che\b", re.I)),
)
_STATEMENT = _opening("")
_ASKS_AT_THE_END = re.compile(
    rf"\b(?:{_WHICH}|(?:{_HOW})(?:\w+\W*)?\W*$|(?:(?<=è )|(?<=ha )){DETERMINER}{_ATTRIBUTE}\W*$)",
    re.I,
)
_DOES = re.compile(r"\b(?:fa|fanno|facendo)\b", re.I)
_VERB = re.compile(
    rf"\b(?:(?P<relative>che|cui|dove)\b(?!\s+{_ATTRIBUTE})"
    rf"|(?P<has>{one_of(f'{_HAS} indossa indossano indossando tiene tengono tenendo portano')}"
    r"|(?<!la )(?<!una )(?<!questa )porta\s+)"
    rf"|{one_of(f'{_IS} trova trovano')}|e'\s*)",
    re.I,
)
_NAMED_QUALITY = re.compile(
    rf"\b(?:{DETERMINER}|di\s+|{one_of(_HAS)}{one_of('di')}?{one_of('che quale quali')})"
    rf"({_ATTRIBUTE})|\b({_ATTRIBUTE}){_LINKS}*?{one_of(_HAS)}",
    re.I,
)
_INDEFINITE_AT_THE_END = re.compile(rf"\b{one_of('un una uno')}\w+\s+$", re.I)
_BARE_NOUN = re.compile(rf"(?!{_LINKS})\w+\s+\w+,?\s+o\s", re.I)  # capelli lunghi o corti


@lru_cache(maxsize=4096)
def read(question: str) -> Question:
    asks, subject = _read(plain := question.replace("\u2019", "'"))
    if subject and plain != question:  # quote the question as it is written
        start = plain.index(subject.words)
        subject = subject._replace(words=question[start : start + len(subject.words)])
    return Question(asks, subject)


def _read(question: str) -> Question:
    for asks, opening in _OPENINGS:
        if opened := opening.match(question):
            named = None if asks is Asks.THING else subject_at(question, opened.end())
            return Question(asks, named)
    return _statement(question)


def named_quality(question: str) -> str:
    """The noun that the answer may describe instead: "Che forma ha il tavolo?" "Quadrata"."""
    named = _NAMED_QUALITY.search(question)
    return re.split(r"\W", named[1] or named[2])[0].lower() if named else ""


def _statement(question: str) -> Question:
    """La porta è aperta o chiusa? La porta ha quale colore?"""
    opened = _STATEMENT.match(question)
    start = opened.end() if opened else 0
    subject = subject_at(question, start)
    subject = subject and _described(question, start, subject)
    choice = choice_in(question)
    if choice and any(map(plainly_describes, choice.bare)):
        return Question(Asks.QUALITY, _chosen_for(question, choice, subject))
    if _ASKS_AT_THE_END.search(question, start):
        return Question(Asks.QUALITY, subject)
    if choice and choice.could_describe:
        return Question(Asks.CHOICE, subject)
    return Question(Asks.ACTION if _DOES.search(question) else Asks.UNKNOWN, subject)


def _described(question: str, start: int, subject: Subject) -> Subject | None:
    """The subject, unless the main verb brings in another noun: "L'uomo ha i capelli ...?"."""
    open_clauses = 0
    for verb in _VERB.finditer(question, start):
        after = verb.end()
        if verb["relative"]:
            open_clauses += 1
        elif open_clauses:
            open_clauses -= 1
        elif not verb["has"] or _ASKS_AT_THE_END.match(question, after):
            break
        elif _BARE_NOUN.match(question, after):
            return None
        else:
            return subject_at(question, after) or subject
    return subject


def _chosen_for(question: str, choice: Choice, subject: Subject | None) -> Subject | None:
    start, end = choice.span
    implied = implied_by(question[start:end], choice.bare)
    # "La donna è su un cavallo bianco o nero?"
    indefinite = _INDEFINITE_AT_THE_END.search(question, 0, start)
    nearer = indefinite and subject_at(question, indefinite.start())
    if nearer and implied and nearer.forms & implied.forms:
        return nearer
    # "È bianca o nera la maglia?"
    return subject or subject_at(question, end + 1) or implied
