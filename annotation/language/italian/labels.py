"""Whether an answer is an adjective, and so what its label is."""

from annotation.language.english import is_action, is_adjective, is_singular
from annotation.language.italian.adjectives import Adjective, Use, adjective
from annotation.language.italian.questions import Asks, read
from annotation.language.italian.spelling import tidy


def as_adjective(text: str, english: str, question: str) -> Adjective | None:
    """`coperta` is a blanket unless the question or the English says that it means covered."""
    found = adjective(text)
    if not found:
        return None
    asks = read(question).asks
    acts = found.posture and (asks is Asks.ACTION or is_action(english))
    described = asks is Asks.QUALITY or acts
    if found.use is Use.ADJECTIVE:
        reads_so = (
            described or is_adjective(english) or is_singular(english)
        )  # "greens" are "verdi"
    elif asks is Asks.THING and not acts:
        reads_so = False
    elif found.use is Use.SOMETIMES_NOUN:
        reads_so = described or is_adjective(english) or not english
    else:
        reads_so = is_adjective(english) if english else described
    return found if reads_so else None


def label_of(answer: str, english: str = "", question: str = "") -> str:
    text = tidy(answer, english)
    found = as_adjective(text, english, question)
    return found.forms[0] if found else text
