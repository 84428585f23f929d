"""Which rules that were set, changed or undone since a release alter an item of some splits."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, partial
from itertools import islice
from typing import Any

from annotation.answers.normalising import Normaliser
from annotation.catalogue import Keys, catalogue_of
from annotation.catalogue.shelves import Kind
from annotation.corrections.reach import likely_items
from annotation.language.fixes import Fix
from annotation.language.senses import Rule, Use
from annotation.models import AnswerRule, Project, State
from annotation.storage.texts import ItemText, latest_revisions, texts_of

MOST_READ = 200  # a rule that may fit more items than this is taken to alter one

Described = dict[str, Any]  # a fix rule, as a manifest has it


class RuleNews:
    def __init__(self, project: Project, splits: Collection[int]) -> None:
        self.project = project
        self.splits = splits
        self.catalogue = catalogue_of(project)
        self.normaliser = Normaliser(project, [])

    def answer_rules(self, then: list[int], now: list[int]) -> int:
        """Each list holds the keys of the rules that were live."""
        old, new = (
            {row.english: row.rule for row in AnswerRule.objects.filter(pk__among=list(only))}
            for only in ({*then} - {*now}, {*now} - {*then})
        )
        kinds = defaultdict(list)
        for kind in filter(self._is_learnt, self.catalogue.census):
            kinds[kind.english].append(kind)
        return sum(
            self._relabels(kinds[english], old.get(english, Rule()), new.get(english, Rule()))
            for english in old | new
        )

    def fix_rules(self, then: list[Described]) -> int:
        old, new = _for_training(then), _for_training(self.normaliser.improver.describe())
        changed = [key for key in old | new if old.get(key) != new.get(key)]
        learnt = self.catalogue.where(self._is_learnt)
        return sum(
            self._alters(
                self.catalogue.pks[learnt & likely_items(self.catalogue, Fix(*key, new=""))],
                partial(_fixed, old.get(key)),
                partial(_fixed, new.get(key)),
            )
            for key in changed
        )

    def _relabels(self, kinds: list[Kind], old: Rule, new: Rule) -> bool:
        if old.needs_items or new.needs_items:
            use = self.normaliser.use
            return old != new and self._alters(
                self.catalogue.items_of(kinds),
                lambda text: old.label(use(text)),
                lambda text: new.label(use(text)),
            )
        uses = {kind: self._use_of(kind) for kind in kinds if kind.machine}
        relabelled = [kind for kind, use in uses.items() if old.label(use) != new.label(use)]
        return any(True for _ in self._unsettled(self.catalogue.items_of(relabelled)))

    def _alters(
        self, items: Keys, old: Callable[[ItemText], str], new: Callable[[ItemText], str]
    ) -> bool:
        some = list(islice(self._unsettled(items), MOST_READ + 1))
        return len(some) > MOST_READ or any(old(text) != new(text) for text in texts_of(some))

    def _use_of(self, kind: Kind) -> Use:
        form = kind.machine or ""
        return Use(form, self.normaliser.forms.canonical(form, kind.english or ""))

    def _is_learnt(self, kind: Kind) -> bool:
        return kind.usable and kind.split in self.splits

    def _unsettled(self, items: Keys) -> Iterable[int]:
        return (item for item in map(int, items) if item not in self._settled)

    @cached_property
    def _settled(self) -> set[int]:
        """No rule reaches these."""
        settled = latest_revisions().filter(state__in=[State.GOLD, State.EXCLUDED])
        return set(settled.values_list("item", flat=True))


def _for_training(rules: list[Described]) -> dict[tuple[str, str, str], Described]:
    return {(r["field"], r["english"], r["old"]): r for r in rules if not r["tests_only"]}


def _fixed(rule: Described | None, text: ItemText) -> str:
    """The item's machine question and answer under this rule alone."""
    question, answer = text.silver_question or "", text.silver_answer or ""
    if rule and text.question_id not in rule["exceptions"]:
        fix = Fix(*(rule[field] for field in Fix._fields))
        if fix.field == "answer":
            answer = fix.apply(text.source_answer or "", answer)
        else:
            question = fix.apply(text.source_question or "", question)
    return f"{question}\n{answer}"
