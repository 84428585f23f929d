"""Setting answer rules, and undoing them."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any
from uuid import UUID

import orjson
from django.db.models import QuerySet, prefetch_related_objects
from django.utils import timezone

from annotation.errors import Refused
from annotation.faults import is_empty
from annotation.formats.text import clean_text
from annotation.language.senses import VARIANTS, WAYS, Rule, Sense
from annotation.models import AnswerRule, Project, RuleChange, User
from annotation.storage.database import locked, mark_changed

MOST_SENSES = 50
MOST_VALUES = 5000


class StaleRule(Exception):
    """Someone else set another rule since this person loaded the cluster."""

    def __init__(self, current: AnswerRule) -> None:
        self.current = current


def live_rules(project: Project, english: Iterable[str] | None = None) -> dict[str, AnswerRule]:
    rows = AnswerRule.objects.filter(change__project=project, change__undone_at=None)
    if english is not None:
        rows = rows.filter(english__in=set(english))
    return {row.english: row for row in rows.order_by("pk")}


def with_authors(rules: Iterable[AnswerRule]) -> list[AnswerRule]:
    """Only for those that are shown: it costs more than reading the rules does."""
    listed = list(rules)
    prefetch_related_objects(listed, "change__author")
    return listed


def rule_version(*contents: Any) -> str | None:
    """A hash, so that the same rules give the same release, whatever was tried and undone."""
    packed = orjson.dumps(contents, option=orjson.OPT_SORT_KEYS, default=asdict)
    return hashlib.sha256(packed).hexdigest()[:12] if any(contents) else None


def checked_rule(
    project: Project, canonical: str = "", senses: Iterable[Mapping[str, Any]] = ()
) -> Rule:
    rule = Rule(
        _label(project, canonical), tuple(_checked_sense(project, **sense) for sense in senses)
    )
    if len(rule.senses) > MOST_SENSES:
        raise Refused(f"An answer can have at most {MOST_SENSES} senses.")
    return rule


def set_rule(
    project: Project,
    author: User | None,
    english: str,
    rule: Rule,
    save_id: UUID | None = None,
    base_rule: int | None = None,
) -> AnswerRule:
    """`base_rule` is the version that the author was shown."""
    with locked(project):
        if save_id and (stored := AnswerRule.objects.filter(change__save_id=save_id).first()):
            if (stored.change.project, stored.english, stored.rule) != (project, english, rule):
                raise Refused("That save_id belongs to another save. Give each a new one.")
            return stored
        current = live_rules(project, [english]).get(english)
        if current and current.pk != base_rule and _would_overrule(current, author, rule):
            raise StaleRule(current)
        change = record_rules(project, author, RuleChange.Kind.RULE, {english: rule}, save_id)
        return change.rules.get()


def record_rules(
    project: Project,
    author: User | None,
    kind: str,
    rules: Mapping[str, Rule],
    save_id: UUID | None = None,
) -> RuleChange:
    """Call with the project locked."""
    change = project.rule_changes.create(kind=kind, author=author, save_id=save_id)
    AnswerRule.objects.bulk_create(
        AnswerRule(change=change, english=english, **asdict(rule))
        for english, rule in rules.items()
    )
    mark_changed(project)
    return change


def set_undone(
    project: Project, person: User | None, changes: QuerySet[RuleChange], undone: bool = True
) -> int:
    """Undo changes, or bring them back. Returns how many that altered."""
    with locked(project):
        count = changes.filter(undone_at__isnull=undone).update(
            undone_at=timezone.now() if undone else None, undone_by=person if undone else None
        )
        if count:
            mark_changed(project)
    return count


def _would_overrule(current: AnswerRule, author: User | None, rule: Rule) -> bool:
    return (
        current.change.author != author and current.rule != rule and not current.rule.is_automatic
    )


def _checked_sense(project: Project, by: str, canonical: str, values: Iterable[str] = ()) -> Sense:
    if by not in WAYS:
        raise Refused(f"A sense goes by one of {', '.join(WAYS)}, not by '{by}'.")
    label = (
        clean_text(canonical, "The canonical form")
        if by == VARIANTS
        else _label(project, canonical)
    )
    tidied = (clean_text(value, "A sense's value").strip() for value in values)
    sense = Sense(by, () if by == VARIANTS else tuple(dict.fromkeys(filter(None, tidied))), label)
    if not sense.canonical:
        raise Refused("A sense needs a canonical form.")
    if by != VARIANTS and not 0 < len(sense.values) <= MOST_VALUES:
        raise Refused(f"The sense '{sense.canonical}' needs from 1 to {MOST_VALUES:,} values.")
    return sense


def _label(project: Project, text: str) -> str:
    """As a validated answer's would be, or the same word would make two classes."""
    text = clean_text(text, "The canonical form").strip()
    if text and is_empty(text):
        raise Refused(f"The canonical form '{text}' has no letter or digit.")
    return project.answer_forms.canonical(text)
