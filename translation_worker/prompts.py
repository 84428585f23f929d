"""The text that an engine is given."""

import unicodedata
from typing import NamedTuple

MAX_TOKENS = 200


class Prompt(NamedTuple):
    """English to translate, and optionally the words that its translation must start with."""

    english: str
    start: str = ""


def tidy(text: str) -> str:
    """One spelling for text that reads the same: NFC, with single spaces."""
    return unicodedata.normalize("NFC", " ".join(text.split()))
