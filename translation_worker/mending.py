"""Restores a character that the model meant to write, but has no token for."""

import unicodedata
from functools import cached_property

from translation_worker.search import Search
from translation_worker.tokenizing import Tokens

ACCENTED_GREEK_AND_CYRILLIC = range(0xC0, 0x500)


class Mender:
    """Forbidding the unknown token is no cure: "Ärmel" then becomes some other word."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._initials: dict[str, str] = {}

    def mend(self, english: str, source: Tokens, output: Tokens) -> str:
        """The output's text, with a character for each unknown token; "" if one is not found."""
        unknown = self._search.unknown
        cuts = [place for place, token in enumerate(output) if token == unknown]
        heads = [[token for token in output[:cut] if token != unknown] for cut in [*cuts, None]]
        *before, text = self._search.codec.texts(heads)
        copied = [character for character in english if not self._knows(character)]
        copying = len(copied) == len(cuts)
        for number, cut in reversed(list(enumerate(map(len, before)))):
            head, tail = text[:cut], text[cut:]
            filler = copied[number] if copying else self._initial(source, head, tail)
            if not filler:
                return ""
            text = head + filler + tail
        return text

    def _initial(self, source: Tokens, head: str, tail: str) -> str:
        """A capital that is known only as a small letter. The model judges the small letters."""
        if head[-1:].isalnum() or not tail[:1].islower():
            return ""
        letters = [each for each in self._small_only if _script(each) == _script(tail[0])]
        if letters and tail[:3] not in self._initials:
            targets = self._search.codec.starts([head + letter + tail for letter in letters])
            totals = list(map(sum, self._search.log_probabilities(source, targets)))
            self._initials[tail[:3]] = letters[totals.index(max(totals))].upper()
        return self._initials.get(tail[:3], "")

    @cached_property
    def _small_only(self) -> list[str]:
        small = filter(str.islower, map(chr, ACCENTED_GREEK_AND_CYRILLIC))
        return [each for each in small if self._knows(each) and not self._knows(each.upper())]

    def _knows(self, character: str) -> bool:
        return self._search.unknown not in self._search.codec.starts([character])[0]


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
