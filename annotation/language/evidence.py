"""How well people's judgements bear a fix out."""

from collections.abc import Iterable
from typing import NamedTuple

from annotation.language.fixes import Fix
from annotation.language.phrases import tokens

LEAST_CONFIDENCE = 0.55
LEAST_SHARE = 1 / 3


class Judged(NamedTuple):
    """One field of a validated item. Text that was accepted as it stood teaches too."""

    english: str
    machine: str
    validated: str


class Evidence(NamedTuple):
    fix: Fix
    made: frozenset[int]  # the items where people made it
    seen: int  # how many judged items it fits
    plain: bool  # it does not look as if it depends on the rest of the item

    @property
    def confidence(self) -> float:
        return len(self.made) / (self.seen + 1)

    @property
    def trusted(self) -> bool:
        return self.plain if self.seen == 1 else self.confidence >= LEAST_CONFIDENCE

    @property
    def rank(self) -> tuple[float, int, Fix]:
        """Sorts the surest first, and then the most general."""
        return -self.confidence, len(self.fix.old), self.fix

    def recurs(self, least: int) -> bool:
        """Worth a reviewer's look, which asks less than an offer does."""
        made = len(self.made)
        return made >= max(least, self.seen * LEAST_SHARE) and (made > 1 or self.plain)


def distinct_fixes(evidence: Iterable[Evidence]) -> list[Evidence]:
    """An edit is learnt with and without its neighbouring words. Keep the best of those forms."""
    kept: list[Evidence] = []
    for each in sorted(evidence, key=lambda each: (-len(each.made), each.rank)):
        if not any(each.made <= other.made and _same_edit(each.fix, other.fix) for other in kept):
            kept.append(each)
    return kept


def _same_edit(one: Fix, other: Fix) -> bool:
    return one.field == other.field and _exchanged(one) == _exchanged(other)


def _exchanged(fix: Fix) -> set[str]:
    """The words that go or come."""
    return set(tokens(fix.old)) ^ set(tokens(fix.new))


def changes_only_the_ending(old: str, new: str) -> bool:
    """In many languages that is agreement, which the next item will not share."""
    stem = max(3, len(old) - 2, len(new) - 2)
    return old[:stem] == new[:stem]
