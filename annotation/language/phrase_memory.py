"""Learning phrase changes from validated questions."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

from annotation.language.alignment import Alignment
from annotation.language.changes import Change, changes_between
from annotation.language.evidence import LEAST_SHARE, Evidence, Judged, changes_only_the_ending
from annotation.language.fixes import Fix
from annotation.language.phrases import GAP, english_phrases, fixed_parts, holds, tokens

LEAST_ALIGNMENT = 0.5
MOST_VOTERS = 100  # on a change's English, or each save would take longer than the last

# Each save has its phrases weighed again, on nearly the same items.
_fits = lru_cache(maxsize=50_000)(Fix.fits)


class PhraseMemory:
    """Learning only fills indexes. A phrase is weighed when it is next met, and then kept."""

    def __init__(self, alignment: Alignment) -> None:
        self._alignment = alignment
        self._ranked = cache(alignment.ranked)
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
        holders = self._holding(old) - {without}
        for new, makers in self._made[old].items():
            change, made = Change(old, new), makers & holders
            for english in self._ties(change, made, holders):
                fix, items = Fix("question", english, old, new), self._with_english[english]
                support, others = frozenset(made & items), (holders & items) - made
                kept = (item for item in others if _fits(fix, *self._judged[item][:2]))
                # Counting stops once the fix is beyond saving.
                seen = len(support) + len(list(islice(kept, round(len(support) / LEAST_SHARE))))
                if len(support) >= seen * LEAST_SHARE:
                    yield Evidence(fix, support, seen, self._is_plain(change, english))

    def _holding(self, old: str) -> set[int]:
        if old not in self._holders:
            rarest = min((self._with_token[word] for word in tokens(fixed_parts(old)[0])), key=len)
            self._holders[old] = {item for item in rarest if holds(self._judged[item].machine, old)}
        return self._holders[old]

    def _ties(self, change: Change, made: set[int], holders: set[int]) -> set[str]:
        """For each item where the change was made, the English phrase that best explains it."""
        if len(made) < 2 and not _swaps_words(change):
            return set()
        voters = sorted(made)[-MOST_VOTERS:]
        choices = [self._ranked(change, *self._judged[item][:2]) for item in voters]
        if len(choices) == 1:
            # Acceptances must not choose: any one item has some rare words that none of them share.
            return {english for english in islice(choices[0], 1) if self._is_plain(change, english)}
        merits = {}
        for english, strength in {k: v for each in choices for k, v in each.items()}.items():
            items = self._with_english[english]
            merits[english] = len(made & items) ** 2 / (len(holders & items) + 1) * strength**0.5
        return {max(each, key=merits.__getitem__) for each in choices if each}

    def _is_plain(self, change: Change, english: str) -> bool:
        return (
            _swaps_words(change)
            and not changes_only_the_ending(*change)
            and self._alignment.strength(english, change) >= LEAST_ALIGNMENT
        )


@lru_cache(maxsize=20_000)
def _swaps_words(change: Change) -> bool:
    """Words that are added, dropped or moved depend on their sentence far more often."""
    old, new = map(tokens, change)
    return old[0] != new[0] and old[-1] != new[-1] and GAP not in change.old
