"""The text that an engine is given, and gives back."""

import unicodedata
from typing import NamedTuple

MAX_TOKENS = 200


class Prompt(NamedTuple):
    """English to translate, and optionally the words that its translation must start with."""

    english: str
    start: str = ""


class Output(NamedTuple):
    """What follows a prompt's start, and the geometric mean of its tokens' probabilities."""

    text: str = ""
    confidence: float = 0.0


def tidy(text: str) -> str:
    """One spelling for text that reads the same: NFC, with single spaces."""
    return unicodedata.normalize("NFC", " ".join(text.split()))
