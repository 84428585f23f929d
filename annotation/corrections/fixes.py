"""Applying a fix as a rule, and undoing it."""

from collections.abc import Sequence

from django.utils import timezone

from annotation.corrections.improving import live_fix_rules
from annotation.corrections.reach import Scope
from annotation.errors import Refused
from annotation.formats.text import clean_id, clean_text
from annotation.language.changes import Change
from annotation.language.fixes import FIELDS, Fix, plain_english
from annotation.language.phrases import GAP
from annotation.models import Project, User
from annotation.models.fixes import FixRule
from annotation.storage.database import locked, mark_changed


def checked_fix(field: str, english: str, old: str, new: str) -> Fix:
    if field not in FIELDS:
        raise Refused("A fix is for the question or for the answer.")
    english = plain_english(clean_text(english, "The English"))
    old, new = clean_text(old, "The old wording"), clean_text(new, "The new wording").strip()
    if not (english.strip("? ") and old.strip() and new):
        raise Refused("A fix needs English words, an old wording and a new wording.")
    if field == "question":
        old = old.strip()
        if not Change(old, new).is_sound:
            raise Refused(
                f"A gap ({GAP}) needs words on both sides, and one place in each wording."
            )
    if old == new:
        raise Refused("The new wording is the same as the old.")
    return Fix(field, english, old, new)


def live_version(project: Project, fix: Fix) -> FixRule | None:
    """The rule that applying this fix would replace."""
    return next((rule for rule in live_fix_rules(project) if rule.fix[:3] == fix[:3]), None)


def apply_fix(
    project: Project, author: User | None, fix: Fix, exceptions: Sequence[str] | None = None
) -> FixRule:
    """With no list of exceptions, a new version keeps those of the one before."""
    if exceptions is not None:
        exceptions = _known_ids(project, fix, exceptions)
    splits = Scope(project).taught_by(fix)
    with locked(project):
        live = live_version(project, fix)
        if exceptions is None:
            exceptions = live.exceptions if live else []
        if live and live.new == fix.new:  # the revisions that taught it may be undone by now
            splits = sorted({*splits, *live.taught_by})
        if live and (live.new, live.exceptions, live.taught_by) == (fix.new, exceptions, splits):
            return live
        versions = project.fix_rules.filter(field=fix.field, english=fix.english, old=fix.old)
        mark_changed(project)
        return project.fix_rules.create(
            **fix._asdict(),
            version=versions.count() + 1,
            exceptions=exceptions,
            taught_by=splits,
            author=author,
        )


def undo_rule(project: Project, author: User | None, pk: int) -> FixRule:
    """The version before it, if there is one, is live again."""
    with locked(project):
        if not (rule := project.fix_rules.filter(pk=pk).first()):
            raise Refused(f"There is no rule {pk} in {project.name}.")
        if rule.undone_at:
            raise Refused(f"Rule {pk} is already undone.")
        if (live := live_version(project, rule.fix)) and live != rule:
            raise Refused(f"Undo rule {live.pk} first, which replaced rule {pk}.")
        rule.undone_by, rule.undone_at = author, timezone.now()
        rule.save(update_fields=["undone_by", "undone_at"])
        mark_changed(project)
    return rule


def rule_history(project: Project) -> list[FixRule]:
    """Every version, the newest first."""
    live = set(live_fix_rules(project))
    rules = list(project.fix_rules.select_related("author", "undone_by").order_by("-pk"))
    for rule in rules:
        rule.replaced = rule not in live
    return rules


def _known_ids(project: Project, fix: Fix, question_ids: Sequence[str]) -> list[str]:
    """An earlier exception stays one when its item is deleted: that may be imported again."""
    ids = sorted({clean_id(each, "An exception") for each in question_ids})
    known = project.items.filter(question_id__among=ids).values_list("question_id", flat=True)
    live = live_version(project, fix)
    if unknown := set(ids).difference(known, live.exceptions if live else ()):
        raise Refused(f"There is no item '{min(unknown)}' to make an exception of.")
    return ids
