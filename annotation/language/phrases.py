"""Words and phrases, in any script."""

import re
from functools import lru_cache

import regex

GAP = "…"
LONGEST_ENGLISH = 3

# In scripts without spaces, each character stands for a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Tibetan}\p{Yi}\p{Line_Break=Complex_Context}"
_LETTER = rf"[^\W{_UNSPACED}]"
_is_letter = regex.compile(_LETTER).match
is_unspaced = regex.compile(f"[{_UNSPACED}]").match
_wide = re.compile("[\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]").findall
_token = regex.compile(rf"{_LETTER}+['\u2019]?|\S\p{{Mark}}*")
# The question mark tells `What is it in front of?` from `What is in front of it?`.
_english_words = re.compile(r"\w+|\?").findall


def english_words(text: str) -> list[str]:
    return _english_words(text.lower())


def english_phrases(text: str) -> set[str]:
    words = english_words(text)
    return {
        " ".join(words[start : start + length])
        for length in range(1, LONGEST_ENGLISH + 1)
        for start in range(len(words) - length + 1)
    } - {"?"}


def tokens(text: str) -> list[str]:
    """Words and punctuation marks."""
    return _token.findall(text)


def token_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _token.finditer(text)]


def fixed_parts(phrase: str) -> list[str]:
    """The two sides of a phrase's gap, or the whole of a phrase that has none."""
    before, _, after = phrase.partition(GAP)
    return [before, after] if before and after else [phrase]


@lru_cache(maxsize=20_000)
def pattern(phrase: str) -> regex.Pattern[str]:
    """Finds the phrase as whole words. A gap stands for any words, and is the first group."""
    *before, after = fixed_parts(phrase)
    body = regex.escape(after)
    if before:  # from its nearest beginning, so that a gap does not span clauses
        again = _as_words(before[0].strip(), regex.escape(before[0].strip()))
        body = f"{regex.escape(before[0])}((?:(?!{again}).)+?){body}"
    return regex.compile(_as_words(phrase, body))


def whole_words(alternatives: str) -> str:
    """For `regex`. Unlike \\b, it ends no word at a vowel sign, and needs no spaces."""
    edge = f"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    return f"{edge}(?:{alternatives}){edge}"


def width(text: str) -> int:
    """Its length in letters. A Chinese, Japanese or Korean character says as much as three."""
    return len(text) + 2 * len(_wide(text))


def holds(text: str, phrase: str) -> bool:
    return fixed_parts(phrase)[-1] in text and bool(pattern(phrase).search(text))


def _as_words(phrase: str, body: str) -> str:
    start = f"(?<!{_LETTER})" if _is_letter(phrase[:1]) else ""
    end = rf"(?!{_LETTER}|['\u2019])" if _is_letter(phrase[-1:]) else r"(?!\p{Mark})"
    return start + body + end
