"""Improved silver: machine text as it reads under the live fix rules."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from annotation.language.fixes import Fix
from annotation.language.phrases import english_words
from annotation.models import Project, Silver, SplitRole
from annotation.models.fixes import FixRule
from annotation.storage.texts import ItemText


def live_fix_rules(project: Project) -> list[FixRule]:
    """The newest version of each, the oldest rule first."""
    versions = project.fix_rules.filter(undone_at=None).order_by("pk")
    return list({(rule.field, rule.english, rule.old): rule for rule in versions}.values())


def stays_in_tests(taught_by: Collection[int], test_splits: set[int]) -> bool:
    """An answer that people gave only to test items must not get into training."""
    return bool(taught_by) and test_splits.issuperset(taught_by)


class _Rule(NamedTuple):
    order: int
    fix: Fix
    exceptions: frozenset[str]
    tests_only: bool


class Improver:
    """The live rules, read in two queries."""

    def __init__(self, project: Project) -> None:
        roles = dict(project.splits.values_list("pk", "role"))
        rules = live_fix_rules(project)
        # A test split that was deleted may be imported again, so what it taught stays in tests.
        splits = {*roles, *(split for rule in rules for split in rule.taught_by)}
        self._test_splits = {pk for pk in splits if roles.get(pk, SplitRole.TEST) == SplitRole.TEST}
        self._rules = [
            _Rule(
                order,
                rule.fix,
                frozenset(rule.exceptions),
                stays_in_tests(rule.taught_by, self._test_splits),
            )
            for order, rule in enumerate(rules)
        ]
        self._by_answer: dict[str, list[_Rule]] = defaultdict(list)
        self._by_word: dict[str, list[_Rule]] = defaultdict(list)
        for rule in self._rules:
            if rule.fix.field == "answer":
                self._by_answer[rule.fix.old].append(rule)
            else:
                self._by_word[rule.fix.longest_english_word].append(rule)

    def improve(self, text: ItemText) -> tuple[str, str]:
        """The item's machine question and answer, never its validated ones; empty without any."""
        question, answer = text.silver_question or "", text.silver_answer or ""
        if text.silver_method == Silver.Method.FAILED:
            return question, answer
        english = text.source_question or ""
        if self._by_word and (words := self._by_word.keys() & english_words(english)):
            rules = sorted(rule for word in words for rule in self._by_word[word])
            question = self._apply(rules, text, english, question)
        if answer in self._by_answer:
            answer = self._apply(self._by_answer[answer], text, text.source_answer or "", answer)
        return question, answer

    def describe(self) -> list[dict[str, Any]]:
        """For a manifest. The same rules give the same description, whoever made them and when."""
        return [
            {**fix._asdict(), "exceptions": sorted(exceptions), "tests_only": tests_only}
            for _, fix, exceptions, tests_only in self._rules
        ]

    def _apply(self, rules: Iterable[_Rule], item: ItemText, english: str, machine: str) -> str:
        text = machine
        for rule in rules:
            barred = rule.tests_only and item.split_id not in self._test_splits
            if barred or item.question_id in rule.exceptions:
                continue
            # Only where its preview showed it: not on what another rule wrote.
            if text == machine or rule.fix.fits(english, machine):
                text = rule.fix.apply(english, text)
        return text
