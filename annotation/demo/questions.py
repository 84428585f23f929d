"""Questions about a scene, in GQA's manner. No wording makes one of its answers likelier."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from annotation.demo.scenes import Scene, Thing
from annotation.demo.words import COLOURS, NO, NOUNS, YES, Colour, Noun, Phrase


class Template(NamedTuple):
    types: tuple[str, str, str]  # GQA's structural, semantic and detailed type
    english: str
    italian: str
    garbled: str = ""  # the Italian with its relation misread


COLOUR = Template(
    ("query", "attr", "directWhich"), "What color is the {noun}?", "Di che colore è {the_noun}?"
)
WHICH = Template(
    ("query", "cat", "categoryAttr"), "Which object is {color}?", "Quale oggetto è {color}?"
)
SIDE = Template(
    ("query", "attr", "positionQuery"),
    "On which side of the picture is the {noun}?",
    "Da che lato della foto si trova {the_noun}?",
)
EXISTS = Template(
    ("verify", "obj", "exist"), "Is there a {noun} in this room?", "C'è {a_noun} in questa stanza?"
)
IS_COLOUR = Template(
    ("verify", "attr", "verifyAttr"), "Is the {noun} {color}?", "{the_noun} è {color}?"
)
EITHER_COLOUR = Template(
    ("choose", "attr", "chooseAttr"),
    "Is the {noun} {color} or {rival}?",
    "{the_noun} è {color} o {rival}?",
)
WHAT_IS_ON = Template(
    ("query", "rel", "relS"),
    "What is on the {noun}?",
    "Che cosa c'è {on_noun}?",
    garbled="Che cos'è {the_noun} sopra?",
)
NEXT_TO = Template(
    ("query", "rel", "relO"),
    "What is the {noun} next to?",
    "Accanto a che cosa si trova {the_noun}?",
    garbled="Che cos'è {the_noun} accanto?",
)
LEFT_OR_RIGHT = Template(
    ("choose", "rel", "relChooser"),
    "Is the {noun} to the left or to the right of the {other}?",
    "{the_noun} è a sinistra o a destra {of_other}?",
    garbled="{the_noun} a sinistra o a destra è {the_other}?",
)


class Question(NamedTuple):
    template: Template
    answer: Thing | Colour | Phrase
    nouns: tuple[Noun, ...] = ()  # fill {noun} and {other}
    colours: tuple[Colour, ...] = ()  # fill {color} and {rival}


def ask(scene: Scene, random: Random) -> Iterator[Question]:
    first, second, third = random.sample(scene.things, 3)
    yield Question(COLOUR, first.colour, (first.noun,))
    yield Question(COLOUR, second.colour, (second.noun,))
    choices = random.sample([third.colour, _another_colour(third, random)], 2)
    yield Question(EITHER_COLOUR, third.colour, (third.noun,), tuple(choices))

    for thing in random.sample(scene.things, 2):
        yield Question(WHICH, thing, colours=(thing.colour,))

    thing, true = random.choice(scene.things), random.random() < 0.5
    colour = thing.colour if true else _another_colour(thing, random)
    yield Question(IS_COLOUR, YES if true else NO, (thing.noun,), (colour,))

    present = [thing.noun for thing in scene.things]
    for noun in random.sample(NOUNS, 2):
        yield Question(EXISTS, YES if noun in present else NO, (noun,))

    thing = random.choice(scene.things)
    yield Question(SIDE, thing.side, (thing.noun,))
    thing = random.choice(scene.things)
    other = random.choice([other for other in scene.things if other.side != thing.side])
    yield Question(LEFT_OR_RIGHT, thing.side, (thing.noun, other.noun))

    yield Question(WHAT_IS_ON, scene.on_shelf, (scene.shelf.noun,))
    thing, neighbour = random.sample(scene.on_table, 2)
    yield Question(NEXT_TO, neighbour, (thing.noun,))


def official_record(question: Question, scene: Scene) -> dict[str, Any]:
    """The English question in GQA's format, whose annotations map word positions to objects."""
    template, answer = question.template, question.answer
    nouns = dict(zip(("noun", "other"), question.nouns, strict=False))
    colours = dict(zip(("color", "rival"), question.colours, strict=False))
    words = {slot: word.english for slot, word in (nouns | colours).items()}
    shown = {each.noun: each.id for each in scene.objects}
    mentions = {
        str(position): shown[noun]
        for position, word in enumerate(template.english.split())
        for slot, noun in nouns.items()
        if f"{{{slot}}}" in word and noun in shown
    }
    return {
        "imageId": scene.image_id,
        "question": template.english.format(**words),
        "answer": answer.noun.english if isinstance(answer, Thing) else answer.english,
        "types": dict(zip(("structural", "semantic", "detailed"), template.types, strict=True)),
        "annotations": {
            "question": mentions,
            "answer": {"0": answer.id} if isinstance(answer, Thing) else {},
        },
    }


def _another_colour(thing: Thing, random: Random) -> Colour:
    return random.choice([colour for colour in COLOURS if colour != thing.colour])
