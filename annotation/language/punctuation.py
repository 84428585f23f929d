"""Stray spaces and punctuation around an answer, in any script."""

import re

_STOPS = (
    " ,;:!?¡¿…\u0964\u0965\u060c\u061b\u061f\u06d4\u200e\u200f"
    "\u3001\u3002\uff01\uff0c\uff0e\uff1a\uff1b\uff1f"
)
_OPENING = "\"'«»“„\u2018\u2039([「『\uff08"
_CLOSING = "\"'»«”“\u2019\u203a)]」』\uff09"
_STRAY = re.compile(
    rf"""
      ^[{_STOPS}]+ | [{_STOPS}]+$
    | ^[-\u2013—.]+(?=[^\d.-]) | \ [-\u2013—]+$   # but -5 and .5 are numbers
    """,
    re.VERBOSE,
)
_ABBREVIATION = re.compile(r"(?:\b[^\W\d]\.){2}$")


def trim(answer: str) -> str:
    """An answer that is nothing but punctuation keeps it."""
    text = " ".join(answer.split())
    while (shorter := _peel(text)) and shorter != text:
        text = shorter
    return text


def _peel(text: str) -> str:
    text = _STRAY.sub("", text)
    if text.endswith(".") and not _ABBREVIATION.search(text):
        return text[:-1]
    ends, inside = (text[:1], text[-1:]), text[1:-1]
    if ends in zip(_OPENING, _CLOSING, strict=True) and not any(end in inside for end in ends):
        return inside
    return text
