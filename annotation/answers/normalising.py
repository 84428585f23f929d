"""Silver as the rules make it, and the text that a reviewer is first shown."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from annotation.answers.rules import live_rules, rule_version
from annotation.corrections.improving import Improver
from annotation.language.phrases import holds
from annotation.language.senses import Use
from annotation.messages import gettext
from annotation.models import Project
from annotation.storage.texts import ItemText


class Prefill(NamedTuple):
    """What the review screen puts in the fields."""

    question: str
    answer: str
    reason: str  # why the answer is not the stored one; empty if it is
    noun: str  # the words that made it agree, if it was changed to
    inflects: bool
    label: str  # the answer before that
    forms: tuple[str, ...]  # what one key goes through, the stored answer included


class Normaliser:
    """Rules are looked up as text is read, so a change costs the same for a million items."""

    def __init__(self, project: Project, english: Iterable[str] | None = None) -> None:
        self.forms = project.answer_forms
        self.rules = {name: row.rule for name, row in live_rules(project, english).items()}
        self.improver = Improver(project)
        self._plain = cache(self.forms.canonical)

    @property
    def version(self) -> str | None:
        return rule_version(self.rules, self.improver.describe())

    def use(self, text: ItemText) -> Use:
        form = text.silver_answer or ""
        return Use(
            form,
            self._plain(form, text.source_answer or ""),
            text.question_id,
            text.type or "",
            f"{text.source_question}\n{text.silver_question}",
        )

    def silver(self, text: ItemText) -> tuple[str, str]:
        question, answer = self.improver.improve(text)
        english = text.source_answer or ""
        if answer != (text.silver_answer or ""):
            # A fix wins over the answer's rule: a reviewer previewed it on this very item.
            return question, self.forms.canonical(answer, english, question)
        rule = self.rules.get(english) if answer else None
        return question, rule.label(self.use(text)) if rule else answer

    def prefill(self, text: ItemText, judging_again: bool = False) -> Prefill:
        """A person's text is left as it stands, unless its agreement is being judged again."""
        if text.revision_id:
            question, stored = text.revised_question or "", text.revised_answer or ""
            label = stored
        else:
            (question, label), stored = self.silver(text), text.silver_answer or ""
        agreed = self.forms.grammar.agree(question, label, text.source_answer or "")
        answer, reason = label, gettext("Set by a rule")
        if text.revision_id and not judging_again:
            answer = stored
        elif agreed.noun:
            answer, reason = agreed.answer, gettext("Agrees with “%s”") % agreed.noun
        elif stored in agreed.forms:
            answer = stored  # its ending came from the context
        elif _names(question, stored) and not _names(question, label):
            answer = self.improver.improve(text)[1]  # an option keeps the question's wording
        forms = tuple(filter(None, dict.fromkeys([answer, stored, label, *agreed.forms])))
        noun = agreed.noun if answer not in (stored, label) else ""
        return Prefill(
            question,
            answer,
            reason if answer != stored else "",
            noun,
            bool(agreed.forms),
            label,
            forms,
        )


def _names(question: str, answer: str) -> bool:
    return bool(answer) and holds(question, answer)
