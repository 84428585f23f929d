"""Ways in which a model's output is plainly no translation, in any language."""

import re

import regex

# A word or phrase three times running, or a few letters four times running. To `re`, a
# vowel sign is no letter, so it would see three words in the Bengali কাকাকে.
LOOP = regex.compile(r"\b(\w.*?)(?:\W+\1\b){2}|([^\W\d]{1,12}?)\2{3}", regex.IGNORECASE)
_between_words = re.compile(
    r"[\s.,:;!?\u060c\u061b\u061f\u06d4\u0964\u3001\u3002\uff01\uff0c\uff1f]+"
)


def is_empty(text: str) -> bool:
    return not any(map(str.isalnum, text))


def loops(english: str, translated: str) -> bool:
    return bool(LOOP.search(translated)) and not LOOP.search(english)


def echoes(english: str, translated: str) -> bool:
    return words(english) == words(translated)


def words(text: str) -> list[str]:
    # Not \w, which would cut words at the vowel signs of Indic scripts.
    return [word for word in _between_words.split(text.casefold()) if not is_empty(word)]


def fault(english: str, translated: str) -> str:
    """What the model did wrong with a sentence, or "" if nothing shows."""
    if is_empty(translated):
        return "returns nothing usable"
    if loops(english, translated):
        return "loops"
    if echoes(english, translated):
        return "echoes the English"
    return ""
