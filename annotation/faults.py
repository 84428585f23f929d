"""Ways in which a model's output is plainly no translation, in any language."""

import re

# A word or phrase three times running, or a few letters four times running.
LOOP = re.compile(r"\b(\w.*?)(?:\W+\1\b){2}|([^\W\d]{1,12}?)\2{3}", re.IGNORECASE)


def is_empty(text: str) -> bool:
    return not any(map(str.isalnum, text))


def loops(english: str, translated: str) -> bool:
    return bool(LOOP.search(translated)) and not LOOP.search(english)


def echoes(english: str, translated: str) -> bool:
    return words(english) == words(translated)


def words(text: str) -> list[str]:
    # Not \w, which would cut words at the vowel signs of Indic scripts.
    return [word for word in re.split(r"[\s.,:;!?]+", text.casefold()) if not is_empty(word)]


def fault(english: str, translated: str) -> str:
    """What the model did wrong with a sentence, or "" if nothing shows."""
    if is_empty(translated):
        return "returns nothing usable"
    if loops(english, translated):
        return "loops"
    if echoes(english, translated):
        return "echoes the English"
    return ""
