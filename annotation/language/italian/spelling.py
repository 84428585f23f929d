"""An answer without stray case, punctuation or article."""

import re
import unicodedata
from functools import lru_cache

from annotation.language.italian.lexicon import NOUNS
from annotation.language.punctuation import trim

_ARTICLE = re.compile(r"(?:(?:il|lo|la|i|gli|le|un|uno|una) |(?:l|un)' ?)(?!po'|o |e )(?=\w)", re.I)
_WORD = re.compile(r"[\w-]+(?:'s\b)?")
_CAPITALISED = NOUNS["names"] | NOUNS["acronyms"]


@lru_cache(maxsize=16384)
def tidy(answer: str, english: str = "") -> str:
    text = trim(unicodedata.normalize("NFC", answer).replace("\u2019", "'"))
    while article := _ARTICLE.match(text):
        text = trim(text[article.end() :])
    if "." in text and text.isupper():  # U.S.A.
        return text
    names = {word.lower() for word in _WORD.findall(english) if not word.islower()}
    return _WORD.sub(lambda word: _cased(word, names), text)


def _cased(match: re.Match[str], names: set[str]) -> str:
    word, text = match[0], match.string
    lower = word.lower()
    if lower in _CAPITALISED or lower in names or any(map(str.isdigit, word)):
        return word
    if word.isupper() and len(word) > 1:
        return lower if re.search("[aeiouàèéìòù]", lower) else word
    if word[1:] != lower[1:] and not word.istitle():  # iPod
        return word
    # Only a capital in the middle of a phrase was meant: "maglia a V", "ponte di Rialto".
    meant = match.start() > 0 and not text.istitle() and not text.isupper()
    return word if meant else lower
