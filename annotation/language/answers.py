"""An answer's canonical form, which is the classifier's label."""

from annotation.language.folding import fold


def canonical_answer(answer: str, yes: str, no: str) -> str:
    """Stray spaces, or another spelling of yes or no, must not make a new class."""
    label = " ".join(answer.split())
    return next((word for word in (yes, no) if fold(word) == fold(label)), label)
