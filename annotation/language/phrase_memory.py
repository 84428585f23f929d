"""Learning phrase changes from validated questions."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from annotation.language.alignment import Alignment
from annotation.language.changes import Change, changes_between
from annotation.language.evidence import Evidence, Judged, changes_only_the_ending
from annotation.language.fixes import Fix, plain_english
from annotation.language.phrases import GAP, english_phrases, fixed_parts, holds, pattern, tokens

LEAST_ALIGNMENT = 0.5


class PhraseMemory:
    """Learning only fills indexes. A phrase is weighed when it is next met, and then kept."""

    def __init__(self, alignment: Alignment) -> None:
        self._alignment = alignment
        self._judged: dict[int, Judged] = {}
        self._with_english: dict[str, set[int]] = defaultdict(set)
        self._with_token: dict[str, set[int]] = defaultdict(set)
        self._made: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        self._starting_with: dict[str, set[str]] = defaultdict(set)
        self._holders: dict[str, set[int]] = {}
        self._weighed: dict[str, list[Evidence]] = {}

    def learn(self, item: int, judged: Judged) -> None:
        self._judged[item] = judged
        for entry in self._entries(judged):
            entry.add(item)

    def forget(self, item: int) -> None:
        if judged := self._judged.pop(item, None):
            for entry in self._entries(judged):
                entry.discard(item)

    def evidence_for(self, item: int, text: str) -> Iterator[Evidence]:
        """On the phrases of a text, as if its own item had never been judged."""
        for old in self._changed_phrases(text):
            yield from self._weigh(old, item) if item in self._judged else self._evidence(old)

    def all_evidence(self) -> Iterator[Evidence]:
        for old in self._made:
            yield from self._evidence(old)

    def _entries(self, judged: Judged) -> Iterator[set[int]]:
        """The index entries where a judgement belongs. What they led to is weighed again."""
        yield from (self._with_english[phrase] for phrase in english_phrases(judged.english))
        yield from (self._with_token[token] for token in tokens(judged.machine))
        if judged.validated != judged.machine:
            for old, new in changes_between(judged.machine, judged.validated):
                self._starting_with[tokens(old)[0]].add(old)
                yield self._made[old][new]
        # Nothing has been weighed yet while a whole project is being read in.
        for old in self._changed_phrases(judged.machine) if self._holders else ():
            self._weighed.pop(old, None)
            if old in self._holders:
                yield self._holders[old]

    def _changed_phrases(self, text: str) -> list[str]:
        known = (old for token in set(tokens(text)) for old in self._starting_with.get(token, ()))
        return [old for old in known if holds(text, old)]

    def _evidence(self, old: str) -> list[Evidence]:
        if old not in self._weighed:
            self._weighed[old] = list(self._weigh(old))
        return self._weighed[old]

    def _weigh(self, old: str, without: int | None = None) -> Iterator[Evidence]:
        if old not in self._holders:
            words = tokens(fixed_parts(old)[0])
            rarest = min((self._with_token[word] for word in words), key=len)
            self._holders[old] = {item for item in rarest if holds(self._judged[item].machine, old)}
        holders = self._holders[old] - {without}
        for new, items in self._made[old].items():
            change, made = Change(old, new), items & holders
            plain = _swaps_words(change) and not changes_only_the_ending(*change)
            if len(made) > 1 or (made and plain):
                for english in self._ties(change, made, holders):
                    fix = Fix("question", english, old, new)
                    fits = {
                        item
                        for item in holders & self._with_english[english]
                        if item in made or fix.fits(*self._judged[item][:2])
                    }
                    aligned = self._alignment.strength(english, change) >= LEAST_ALIGNMENT
                    yield Evidence(fix, frozenset(made & fits), len(fits), plain and aligned)

    def _ties(self, change: Change, made: set[int], holders: set[int]) -> set[str]:
        """For each item where the change was made, the English phrase that best explains it."""

        @cache
        def merit(english: str) -> tuple[float, int]:
            items = self._with_english[english]
            # One correction always has some rare words that no acceptance shares.
            explained = len(made & items) ** 2 / (len(holders & items) + 1) if len(made) > 1 else 1
            return explained * self._alignment.strength(english, change) ** 0.5, -english.count(" ")

        def best(judged: Judged) -> str:
            words, place = plain_english(judged.english), _place(change.old, judged.machine)
            phrases = sorted(english_phrases(words))
            top = max(map(merit, phrases), default=None)
            tied = (phrase for phrase in phrases if merit(phrase) == top)
            return min(tied, key=lambda phrase: abs(_place(phrase, words) - place), default="")

        return {best(self._judged[item]) for item in made} - {""}


def _place(phrase: str, text: str) -> float:
    """How far into the text its middle is, from 0 to 1."""
    found = pattern(phrase).search(text)
    return sum(found.span()) / 2 / len(text) if found else 0


def _swaps_words(change: Change) -> bool:
    """Words that are added, dropped or moved depend on their sentence far more often."""
    old, new = map(tokens, change)
    return old[0] != new[0] and old[-1] != new[-1] and GAP not in change.old
