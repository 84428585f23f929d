"""Text without case or accents, for searching and comparing."""

import re
import unicodedata

# Only what writers may leave out: in scripts such as Bengali, other combining marks are letters.
_optional = re.compile(
    "[\u0300-\u036f"  # accents
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7"  # Hebrew points
    "\u0640\u064b-\u065f\u0670"  # Arabic vowels, hamza and the stretching stroke
    "\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2066-\u2069]"  # invisible joiners and direction marks
).sub
# The Turkish dotless i, whose capital is I; two Persian letter forms; other scripts' digits.
_SAME = {"\u0131": "i", "\u06cc": "\u064a", "\u06a9": "\u0643"} | {
    digit: str(int(digit)) for digit in map(chr, range(0x660, 0x1820)) if digit.isdecimal()
}
_variants = re.compile(f"[{''.join(_SAME)}]").sub


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _optional("", unicodedata.normalize("NFKD", text).casefold()).replace("\u2019", "'")
    if bare.isascii():
        return bare
    # Composed again, or a search for か would find が.
    return unicodedata.normalize("NFC", _variants(lambda match: _SAME[match[0]], bare))


def same_word(one: str, other: str) -> bool:
    """One may lack the other's accents. With different ones, as in `có` and `cỏ`, they differ."""
    plain = fold(one)
    return plain == fold(other) and (
        one.casefold() == other.casefold() or plain in (one.casefold(), other.casefold())
    )


def search_text(question: str, answer: str) -> str:
    return fold(f"{question}\n{answer}")
