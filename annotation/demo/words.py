"""The things and colours of the demo, in English and Italian."""

from typing import NamedTuple


class Noun(NamedTuple):
    english: str
    italian: str
    feminine: bool


class Colour(NamedTuple):
    english: str
    masculine: str
    feminine: str
    paint: str


class Phrase(NamedTuple):
    """An answer that agrees with nothing."""

    english: str
    italian: str


NOUNS = (
    Noun("cup", "tazza", feminine=True),
    Noun("ball", "palla", feminine=True),
    Noun("bottle", "bottiglia", feminine=True),
    Noun("book", "libro", feminine=False),
    Noun("hat", "cappello", feminine=False),
    Noun("glass", "bicchiere", feminine=False),
)
SHELF = Noun("shelf", "mensola", feminine=True)
TABLE = Noun("table", "tavolo", feminine=False)

COLOURS = (
    Colour("red", "rosso", "rossa", "#dc4438"),
    Colour("yellow", "giallo", "gialla", "#f8cc30"),
    Colour("green", "verde", "verde", "#36a457"),
    Colour("blue", "blu", "blu", "#3068d4"),
    Colour("white", "bianco", "bianca", "#fcfcfa"),
    Colour("black", "nero", "nera", "#2e2e34"),
)

YES = Phrase("yes", "si")  # GQA-it writes it without the accent
NO = Phrase("no", "no")
LEFT = Phrase("left", "sinistra")
RIGHT = Phrase("right", "destra")
