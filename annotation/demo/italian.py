"""The demo's questions in Italian: correct, and with the slips that machine translation makes."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from annotation.demo.questions import Question
from annotation.demo.scenes import Thing
from annotation.demo.words import Colour, Noun

# Each holds the masculine and the feminine. No noun of the demo needs "lo" or "l'".
ARTICLES = {
    "the": ("il", "la"),
    "a": ("un", "una"),
    "of": ("del", "della"),
    "on": ("sul", "sulla"),
}
WRONG_SENSES = {
    "cup": Noun("cup", "coppa", feminine=True),  # a trophy
    "ball": Noun("ball", "ballo", feminine=False),  # a dance
    "glass": Noun("glass", "vetro", feminine=False),  # the material
}


class Translation(NamedTuple):
    question: str
    answer: str


def translate(question: Question) -> Translation:
    words = {}
    for slot, noun in zip(("noun", "other"), question.nouns, strict=False):
        for kind, articles in ARTICLES.items():
            words[f"{kind}_{slot}"] = f"{articles[noun.feminine]} {noun.italian}"
    for slot, colour in zip(("color", "rival"), question.colours, strict=False):
        words[slot] = _agreeing(colour, question)
    text = question.template.italian.format(**words)
    return Translation(text[0].upper() + text[1:], _answer(question))


def translate_like_a_machine(question: Question, random: Random) -> Translation:
    """About one item in ten gets a slip. Few are in answers, where they cap any model's score."""
    for slip, chance in SLIPS:
        if random.random() < chance:
            return translate(slip(question))
    return translate(question)


def _answer(question: Question) -> str:
    answer = question.answer
    if isinstance(answer, Colour):
        return _agreeing(answer, question)
    return answer.noun.italian if isinstance(answer, Thing) else answer.italian


def _agreeing(colour: Colour, question: Question) -> str:
    return colour.feminine if question.nouns and question.nouns[0].feminine else colour.masculine


def _masculine_answer(question: Question) -> Question:
    if isinstance(question.answer, Colour):
        return question._replace(answer=_masculine(question.answer))
    return question


def _masculine_question(question: Question) -> Question:
    return question._replace(colours=tuple(map(_masculine, question.colours)))


def _masculine(colour: Colour) -> Colour:
    return colour._replace(feminine=colour.masculine)


def _wrong_sense_answer(question: Question) -> Question:
    if isinstance(thing := question.answer, Thing):
        return question._replace(answer=thing._replace(noun=_wrong_sense(thing.noun)))
    return question


def _wrong_sense_question(question: Question) -> Question:
    return question._replace(nouns=tuple(map(_wrong_sense, question.nouns)))


def _wrong_sense(noun: Noun) -> Noun:
    return WRONG_SENSES.get(noun.english, noun)


def _left_in_english(question: Question) -> Question:
    english = [noun._replace(italian=noun.english) for noun in question.nouns[:1]]
    return question._replace(nouns=(*english, *question.nouns[1:]))


def _garbled_relation(question: Question) -> Question:
    template = question.template
    italian = template.garbled or template.italian
    return question._replace(template=template._replace(italian=italian))


# A slip leaves alone a question that it does not apply to.
SLIPS: tuple[tuple[Callable[[Question], Question], float], ...] = (
    (_masculine_answer, 0.14),
    (_garbled_relation, 0.16),
    (_wrong_sense_question, 0.09),
    (_masculine_question, 0.12),
    (_left_in_english, 0.04),
    (_wrong_sense_answer, 0.05),
)
