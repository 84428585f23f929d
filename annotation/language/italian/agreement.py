"""The form of an answer that agrees with its question."""

from annotation.language.grammar import Agreement
from annotation.language.italian.adjectives import Adjective, Use
from annotation.language.italian.labels import as_adjective
from annotation.language.italian.lexicon import ADJECTIVES, FEMININE_PLURAL, MASCULINE_PLURAL
from annotation.language.italian.nouns import genders
from annotation.language.italian.questions import Asks, named_quality, read
from annotation.language.italian.spelling import tidy

_PLURAL_QUALITIES = {"colori": MASCULINE_PLURAL} | dict.fromkeys(
    ("condizioni", "dimensioni", "misure"), FEMININE_PLURAL
)


def agree(question: str, answer: str, english: str) -> Agreement:
    text = tidy(answer, english)
    found = as_adjective(text, english, question)
    if not found or len(set(found.forms)) == 1:
        return Agreement(answer, ())
    # Offer no form that would be read back as a noun, and so get another label.
    label, *inflected = dict.fromkeys(found.forms)
    forms = (label, *(form for form in inflected if as_adjective(form, english, question)))
    asks, subject = read(question)
    chosen = asks is Asks.CHOICE and found.use is Use.ADJECTIVE
    if subject and (asks is Asks.QUALITY or chosen or found.posture):
        agreeing, *others = {found.forms[form] for form in subject.forms}
        if not others and agreeing in forms:
            also_right = tuple(sorted(_also_right(found, question) - {agreeing}))
            unchanged = agreeing == text
            return Agreement(answer if unchanged else agreeing, forms, subject.words, also_right)
    return Agreement(answer, forms)


def _also_right(found: Adjective, question: str) -> set[str]:
    forms = {found.forms[0]} & ADJECTIVES["may_stay"]
    if quality := named_quality(question):
        plural = _PLURAL_QUALITIES.get(quality)
        forms |= {found.forms[form] for form in ({plural} if plural else genders(quality))}
    return forms
