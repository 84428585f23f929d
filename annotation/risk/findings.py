"""Checking a project's items as they are shown, and finding the items that a check hit."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from annotation.corrections.glossary import glossary_terms
from annotation.errors import Refused
from annotation.language.checks.base import Finding, Pair
from annotation.language.checks.checker import Checker
from annotation.messages import gettext
from annotation.models import Item, Project, Revision
from annotation.models.checks import Hit
from annotation.risk.variants import with_variants
from annotation.storage.texts import ItemText, texts_of

Shown = tuple[ItemText, str, str]  # an item, and the question and answer to check


def checker_for(project: Project) -> Checker:
    return Checker(project.language, project.yes_word, project.no_word, glossary_terms(project))


def pair_of(item: ItemText, question: str, answer: str) -> Pair:
    return Pair(item.source_question or "", item.source_answer or "", question, answer)


def pairs_of(project: Project, shown: Sequence[Shown]) -> list[Pair]:
    return with_variants(project, [(each[0], pair_of(*each)) for each in shown])


def findings_for(project: Project, shown: Sequence[Shown]) -> list[list[Finding]]:
    """In three queries, however many items there are."""
    return list(map(checker_for(project).findings, pairs_of(project, shown)))


def findings_while_typing(item: Item, question: str, answer: str) -> list[Finding]:
    [text] = texts_of([item.pk])
    return findings_for(item.project, [(text, question, answer)])[0]


def check_labels(project: Project) -> dict[str, str]:
    return {check.id: check.label for check in Checker(project.language, "", "").checks}


def hit_items(project: Project, check: str) -> QuerySet[Any]:
    """Those that the check hit at the last scoring, unless someone has saved them since."""
    if check not in (known := check_labels(project)):
        message = gettext("There is no check '%(check)s'. There are: %(known)s.")
        raise Refused(message % {"check": check, "known": ", ".join(known)})
    since = Revision.objects.filter(
        item=OuterRef("item"), pk__gt=OuterRef("after_revision"), undone_by=None
    )
    hits = Hit.objects.filter(~Exists(since), project=project, check_id=check)
    return hits.values_list("item", flat=True)
