"""Whether an answer is an adjective, and so what its label is."""

from annotation.language.english import is_action, is_adjective, is_plural
from annotation.language.italian.adjectives import Adjective, Use, adjective
from annotation.language.italian.questions import Asks, read
from annotation.language.italian.spelling import tidy


def as_adjective(text: str, english: str, question: str) -> Adjective | None:
    """`coperta` is a blanket unless the question or the English says that it means covered."""
    found = adjective(text)
    if not found:
        return None
    asks = read(question).asks
    if asks is Asks.QUALITY or is_adjective(english):
        return found
    if found.posture and (asks is Asks.ACTION or is_action(english)):
        return found
    if found.use is Use.ADJECTIVE:
        return None if is_plural(english) else found
    if found.use is Use.SOMETIMES_NOUN and not english and asks is not Asks.THING:
        return found
    return None


def label_of(answer: str, english: str = "", question: str = "") -> str:
    text = tidy(answer, english)
    found = as_adjective(text, english, question)
    return found.forms[0] if found else text
