"""The phrase changes that turn one text into another."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product
from typing import NamedTuple

from regex import Match

from annotation.language.phrases import GAP, fixed_parts, is_unspaced, pattern, token_spans, tokens


class Change(NamedTuple):
    """Either phrase may have a gap: `è … dietro?` to `è dietro …?` moves a word."""

    old: str
    new: str

    @property
    def is_sound(self) -> bool:
        """Neither is empty, and a gap has words on both sides and a place in the new phrase."""
        gaps = len(fixed_parts(self.old)) - 1
        return all(self) and self.old.count(GAP) == self.new.count(GAP) == gaps

    def apply(self, text: str, times: int) -> str:
        """`times` is how often the English asks for the new phrase, which may be there already.

        If more places fit than that, it is unclear which are meant, and nothing changes.
        """
        if not (found := list(pattern(self.old).finditer(text))):
            return text
        done = [each for each in pattern(self.new).finditer(text) if not _is_within(each, found)]
        places = [place for place in found if not _is_within(place, done)]
        for place in reversed(places if len(places) + len(done) <= times else []):
            new = self.new.replace(GAP, place[1], 1) if place.lastindex else self.new
            text = text[: place.start()] + new + text[place.end() :]
        return text


class Edit(NamedTuple):
    """A run of changed tokens, by their positions in the text before and after."""

    old: range
    new: range


def edits(before: list[str], after: list[str]) -> list[Edit]:
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return [Edit(range(a, b), range(c, d)) for kind, a, b, c, d in steps if kind != "equal"]


def placed_edits(before: str, after: str) -> set[tuple[int, int, tuple[str, ...]]]:
    """Edits in a form that is equal where two rewritings of `before` did the same."""
    words = tokens(after)
    return {
        (old.start, old.stop, tuple(words[new.start : new.stop]))
        for old, new in edits(tokens(before), words)
    }


def changed_part(before: str, after: str) -> Change:
    """From the first changed word to the last."""
    old, new = _Text(before), _Text(after)
    if not (found := edits(old.words, new.words)):
        return Change(before, after)
    first, last = found[0], found[-1]
    return Change(
        old.part(first.old.start, last.old.stop), new.part(first.new.start, last.new.stop)
    )


def changes_between(before: str, after: str) -> Iterator[Change]:
    """The changes that would make each edit: bare, and with a neighbouring word or two."""
    old, new = _Text(before), _Text(after)
    remaining = _joined(edits(old.words, new.words), old.words)
    while remaining:
        first = last = remaining.pop(0)
        if remaining and _moves_a_word(old, new, first, remaining[0]):
            last = remaining.pop(0)
        for more in product((0, 1), repeat=2):
            was, old_spacing = old.phrase(first.old, last.old, *more)
            now, new_spacing = new.phrase(first.new, last.new, *more)
            change = Change(was, now)
            # `Cos'` to `A cosa` would run into the next word.
            if change.is_sound and old_spacing == new_spacing and (GAP in was) == (first != last):
                yield change


class _Text:
    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = token_spans(text)
        self.words = [text[start:end] for start, end in self.spans]

    def words_at(self, positions: range) -> set[str]:
        return set(self.words[positions.start : positions.stop])

    def part(self, start: int, stop: int) -> str:
        inside = 0 <= start < stop <= len(self.spans)
        return self.text[self.spans[start][0] : self.spans[stop - 1][1]] if inside else ""

    def phrase(self, first: range, last: range, left: int, right: int) -> tuple[str, list[bool]]:
        """From one edit to another, with more words around, and a gap for those between.

        Also says, for each end that was edited, whether a space lies beyond it.
        """
        start, stop = first.start - left, last.stop + right
        if not (phrase := self.part(start, stop)):
            return "", []
        begin, end = self.spans[start][0], self.spans[stop - 1][1]
        if first is not last:
            gap_begin, gap_end = self.spans[first.stop][0], self.spans[last.start - 1][1]
            phrase = self.text[begin:gap_begin] + GAP + self.text[gap_end:end]
        before, after = self.text[:begin][-1:], self.text[end:][:1]
        return phrase, [not left and before.isspace(), not right and after.isspace()]


def _is_within(match: Match[str], others: list[Match[str]]) -> bool:
    return any(other.start() <= match.start() and match.end() <= other.end() for other in others)


def _joined(found: list[Edit], words: list[str]) -> list[Edit]:
    """Without spaces, an old and a new word often share a character or two by chance."""
    joined = found[:1]
    for edit in found[1:]:
        old, new = joined[-1]
        between = words[old.stop : edit.old.start]
        if len(between) <= 2 and all(map(is_unspaced, between)):
            joined[-1] = Edit(range(old.start, edit.old.stop), range(new.start, edit.new.stop))
        else:
            joined.append(edit)
    return joined


def _moves_a_word(old: _Text, new: _Text, one: Edit, other: Edit) -> bool:
    forth = old.words_at(one.old) & new.words_at(other.new)
    return bool(forth or old.words_at(other.old) & new.words_at(one.new))
