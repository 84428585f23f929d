"""Which English words go with a phrase, judged by how often they meet in translated questions."""

from collections import Counter
from collections.abc import Sequence

from annotation.language.changes import Change
from annotation.language.fixes import plain_english
from annotation.language.phrases import english_phrases, fixed_parts, pattern

ENOUGH = 60  # a common phrase is counted in so many questions, and scaled up


class Alignment:
    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        """`pairs` holds English questions and their translations, in random order."""
        self._pairs = pairs
        self._frequency = Counter(each for text, _ in pairs for each in english_phrases(text))
        self._meetings: dict[str, tuple[Counter[str], float, int]] = {}

    def strength(self, english: str, change: Change) -> float:
        """Dice's coefficient with either phrase: 1 if they only come together, 0 if never."""
        # The corrected item itself may not be among the pairs.
        return max(self._dice(english, change.old, 1), self._dice(english, change.new, 0))

    def ranked(self, change: Change, english: str, machine: str) -> dict[str, float]:
        """A question's English phrases with their strength: strongest, shortest, nearest first."""
        words, place = f" {plain_english(english)} ", _place(change.old, machine)
        strengths = {each: self.strength(each, change) for each in english_phrases(english)}

        def order(each: str) -> tuple[float, int, float, str]:
            return -strengths[each], each.count(" "), abs(_place(f" {each} ", words) - place), each

        return {each: strengths[each] for each in sorted(strengths, key=order)}

    def _dice(self, english: str, phrase: str, also_met: int) -> float:
        if phrase not in self._meetings:
            self._meetings[phrase] = self._meet(phrase)
        together, scale, found = self._meetings[phrase]
        both = min(together[english] * scale, self._frequency[english]) + also_met
        return both and 2 * both / (self._frequency[english] + found * scale + 2 * also_met)

    def _meet(self, phrase: str) -> tuple[Counter[str], float, int]:
        together: Counter[str] = Counter()
        part, search, found = fixed_parts(phrase)[-1], pattern(phrase).search, 0
        for read, (english, text) in enumerate(self._pairs, 1):
            if part in text and search(text):
                together.update(english_phrases(english))
                if (found := found + 1) == ENOUGH:
                    return together, len(self._pairs) / read, found
        return together, 1, found


def _place(phrase: str, text: str) -> float:
    """How far into the text its middle is, from 0 to 1."""
    return (text.find(fixed_parts(phrase)[0]) + len(phrase) / 2) / len(text)
