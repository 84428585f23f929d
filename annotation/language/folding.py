"""Text without case or accents, for searching and comparing."""

import re
import unicodedata

# Only accents: in scripts such as Bengali, other combining marks are letters.
_accents = re.compile("[\u0300-\u036f]").sub


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _accents("", unicodedata.normalize("NFKD", text.casefold())).replace("\u2019", "'")


def search_text(question: str, answer: str) -> str:
    return fold(f"{question}\n{answer}")
