"""A fix: a change of wording, tied to the English that it goes with."""

from typing import NamedTuple

from annotation.language.changes import Change
from annotation.language.phrases import english_words, fixed_parts

FIELDS = ("question", "answer")


class Fix(NamedTuple):
    """A phrase of a question, or a whole answer."""

    field: str
    english: str
    old: str
    new: str

    @property
    def longest_english_word(self) -> str:
        """Likely the rarest, and so the best to look for."""
        return max(self.english.split(), key=len, default="")

    def apply(self, english: str, text: str) -> str:
        if self.field == "answer":
            return self.new if text == self.old and plain_english(english) == self.english else text
        if fixed_parts(self.old)[-1] not in text:
            return text
        times = f" {plain_english(english)} ".count(f" {self.english} ")
        return Change(self.old, self.new).apply(text, times) if times else text

    def fits(self, english: str, text: str) -> bool:
        return self.apply(english, text) != text


def plain_english(text: str) -> str:
    """Its words in lower case, as a fix holds them."""
    return " ".join(english_words(text))
