"""What people did with the machine's wording, and the offers that follow from it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from annotation.language.alignment import Alignment
from annotation.language.changes import changed_part, placed_edits
from annotation.language.checks.base import QUESTION, Pair
from annotation.language.checks.checker import Checker
from annotation.language.evidence import Evidence, Judged, changes_only_the_ending
from annotation.language.fixes import Fix, plain_english
from annotation.language.phrase_memory import PhraseMemory


class Shown(NamedTuple):
    """An item as the review screen shows it."""

    item: int
    is_test: bool
    source_question: str
    source_answer: str
    question: str
    answer: str


class Offer(NamedTuple):
    field: str
    text: str  # the whole new text of the field
    old: str  # from the first changed word to the last; empty where words are only added
    new: str


class Memory:
    def __init__(self, alignment: Alignment, checker: Checker) -> None:
        self._checker = checker
        self._phrases = PhraseMemory(alignment)
        self._questions = _WholeTexts("question")
        self._answers = _WholeTexts("answer")
        self._answers_outside_tests = _WholeTexts("answer")

    def learn(self, shown: Shown, question: str, answer: str) -> None:
        self.forget(shown.item)
        asked = Judged(shown.source_question, shown.question, question)
        answered = Judged(shown.source_answer, shown.answer, answer)
        self._phrases.learn(shown.item, asked)
        self._questions.learn(shown.item, asked)
        self._answers.learn(shown.item, answered)
        if not shown.is_test:
            self._answers_outside_tests.learn(shown.item, answered)

    def forget(self, item: int) -> None:
        for part in (self._phrases, self._questions, self._answers, self._answers_outside_tests):
            part.forget(item)

    def offers(self, shown: Shown) -> list[Offer]:
        """At most one for each field. The item's own judgement never counts."""
        answers = self._answers if shown.is_test else self._answers_outside_tests
        answer = answers.best(shown.item, shown.source_answer, shown.answer)
        question = self._questions.best(shown.item, shown.source_question, shown.question)
        texts = [
            ("question", shown.question, question or self._with_phrases_changed(shown)),
            ("answer", shown.answer, answer or shown.answer),
        ]
        return [
            Offer(field, new, *changed_part(old, new)) for field, old, new in texts if new != old
        ]

    def evidence(self) -> list[Evidence]:
        return [*self._phrases.all_evidence(), *self._answers.all_evidence()]

    def _with_phrases_changed(self, shown: Shown) -> str:
        text = before = shown.question
        for evidence in _trusted(self._phrases.evidence_for(shown.item, before)):
            changed = evidence.fix.apply(shown.source_question, text)
            # A less sure fix may add to the surer ones, but not alter them.
            if changed != text and placed_edits(before, text) < placed_edits(before, changed):
                text = changed
        if text == before:
            return text
        # Part of a sentence's repair can leave it worse than it was.
        return (
            before
            if self._faults(shown, text) - (self._faults(shown, before) - {"truncated"})
            else text
        )

    def _faults(self, shown: Shown, question: str) -> set[str]:
        pair = Pair(shown.source_question, shown.source_answer, question, shown.answer)
        return {each.check for each in self._checker.findings(pair) if each.field == QUESTION}


class _WholeTexts:
    """What people made of the same machine text for the same English."""

    def __init__(self, field: str) -> None:
        self._field = field
        self._key_of: dict[int, tuple[str, str]] = {}
        self._outcomes: dict[tuple[str, str], dict[str, set[int]]] = {}

    def learn(self, item: int, judged: Judged) -> None:
        key = self._key_of[item] = plain_english(judged.english), judged.machine
        self._outcomes.setdefault(key, defaultdict(set))[judged.validated].add(item)

    def forget(self, item: int) -> None:
        if key := self._key_of.pop(item, None):
            for items in self._outcomes[key].values():
                items.discard(item)

    def best(self, item: int, english: str, text: str) -> str | None:
        trusted = _trusted(self._weigh(plain_english(english), text, without=item))
        return trusted[0].fix.new if trusted else None

    def all_evidence(self) -> Iterator[Evidence]:
        for key in self._outcomes:
            yield from self._weigh(*key)

    def _weigh(self, english: str, old: str, without: int = -1) -> Iterator[Evidence]:
        outcomes = self._outcomes.get((english, old), {})
        seen = sum(len(items) - (without in items) for items in outcomes.values())
        for new, items in outcomes.items():
            if new != old and (made := frozenset(items - {without})):
                plain = self._field == "question" or not changes_only_the_ending(old, new)
                yield Evidence(Fix(self._field, english, old, new), made, seen, plain)


def _trusted(evidence: Iterable[Evidence]) -> list[Evidence]:
    return sorted((each for each in evidence if each.trusted), key=lambda each: each.rank)
