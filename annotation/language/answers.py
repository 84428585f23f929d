"""An answer's canonical form, which is the classifier's label."""

import unicodedata


def fold(text: str) -> str:
    """The text without case or accents, for comparing."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def canonical_answer(answer: str, yes: str, no: str) -> str:
    """Stray spaces, or another spelling of yes or no, must not make a new class."""
    label = " ".join(answer.split())
    return next((word for word in (yes, no) if fold(word) == fold(label)), label)
