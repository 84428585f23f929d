"""Saving a person's judgement on an item."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.utils.translation import gettext

from annotation.errors import Refused
from annotation.evaluation.tainted import refer_if_tainted
from annotation.formats.text import clean_text
from annotation.language.folding import search_text
from annotation.models import Item, Lease, Notice, Revision, Route, Source, State, User, Verdict
from annotation.review.reversals import undo
from annotation.review.standing import state_after
from annotation.samples.sampling import replace_excluded
from annotation.storage.database import locked, mark_changed


@dataclass(frozen=True)
class Save:
    save_id: UUID
    question: str
    answer: str
    verdict: str = Verdict.VALIDATE
    reason: str = ""
    comment: str = ""
    route: str = Route.SEARCH
    seconds: float | None = None
    base_revision: int | None = None  # the newest revision that the author was shown
    shown_silver: int | None = None
    replaces: UUID | None = None  # the author's own earlier save, which this one corrects
    decides: bool = False  # a reviewer was shown every version, and why the item waits
    settles: Sequence[int] = ()  # the notices that a reviewer was shown


class StaleSave(Exception):
    """Someone saved other text since this person loaded the item."""

    def __init__(self, current: Revision) -> None:
        self.current = current


def save_revision(item: Item, author: User, save: Save) -> Revision:
    revision = _checked(item, author, save)
    with locked(item.project):
        if stored := Revision.objects.filter(save_id=save.save_id).first():
            as_sent = _content(revision)
            refer_if_tainted(revision)
            if _content(stored) not in (as_sent, _content(revision)):
                raise Refused(gettext("That save_id belongs to another save. Give each a new one."))
            return stored
        if not Item.objects.filter(pk=item.pk).exists():
            raise Refused(gettext("The import that brought this item was undone."))
        revision.shown_silver = item.silvers.filter(pk=save.shown_silver or 0).first()
        if save.replaces:
            undo(item.project, author, item.revisions.filter(author=author, save_id=save.replaces))
        earlier = list(item.revisions.filter(undone_by=None).order_by("pk"))
        waits = bool(earlier) and earlier[-1].state != State.GOLD
        if not (waits and save.decides and author.is_reviewer):
            refer_if_tainted(revision)
        saw_all = not earlier or earlier[-1].pk == save.base_revision
        if not (saw_all or _agrees(earlier[-1], revision) or _is_second_opinion(earlier, revision)):
            raise StaleSave(earlier[-1])
        revision.ruling = saw_all and _is_ruling(earlier, author, save.decides)
        if earlier and saw_all and earlier[-1].text == revision.text:
            revision.disagrees = False  # a person has looked at it again, and kept it
        revision.state = state_after(earlier, revision)
        revision.save()
        _settle_notices(revision, save.settles)
        if save.verdict == Verdict.EXCLUDE:
            replace_excluded(item)
        Lease.objects.filter(item=item, user=author).delete()
        mark_changed(item.project)
    return revision


def _checked(item: Item, author: User, save: Save) -> Revision:
    question = clean_text(save.question.strip(), gettext("The question"))
    answer = clean_text(save.answer.strip(), gettext("The answer"))
    comment = clean_text(save.comment.strip(), gettext("The comment"))
    if save.verdict == Verdict.VALIDATE and not question:
        raise Refused(gettext("The question cannot be empty."))
    if save.verdict == Verdict.VALIDATE and not answer:
        raise Refused(gettext("The answer cannot be empty."))
    if save.verdict == Verdict.FLAG and not save.reason:
        raise Refused(gettext("A flag needs a reason."))
    if save.verdict == Verdict.EXCLUDE and not author.is_reviewer:
        raise PermissionDenied(gettext("Only a reviewer can exclude an item."))
    if save.verdict == Verdict.EXCLUDE and not comment:
        raise Refused(gettext("Say why the item is excluded."))
    forms = item.project.answer_forms
    english = Source.objects.filter(item=item).values_list("answer", flat=True).first() or ""
    return Revision(
        item=item,
        author=author,
        save_id=save.save_id,
        verdict=save.verdict,
        question=question,
        answer=answer,
        canonical=forms.canonical(answer, english, question),
        disagrees=forms.disagrees(question, answer, english),
        search_text=search_text(question, answer),
        reason=save.reason if save.verdict == Verdict.FLAG else "",
        comment=comment,
        route=save.route,
        blind=save.base_revision is None and save.verdict != Verdict.EXCLUDE,
        seconds=save.seconds,
    )


def _content(revision: Revision) -> tuple[object, ...]:
    judgement = (revision.verdict, revision.reason, revision.comment)
    return revision.item_id, revision.author_id, revision.text, judgement


def _is_ruling(earlier: list[Revision], author: User, decides: bool) -> bool:
    """A reviewer overrules others' gold by saving, but ends a dispute only by deciding it."""
    if not earlier or not author.is_reviewer:
        return False
    others_gold = earlier[-1].state == State.GOLD and any(
        each.author_id != author.pk for each in earlier
    )
    return others_gold or (decides and earlier[-1].state != State.GOLD)


def _agrees(latest: Revision, revision: Revision) -> bool:
    return latest.verdict == revision.verdict == Verdict.VALIDATE and latest.text == revision.text


def _is_second_opinion(earlier: list[Revision], revision: Revision) -> bool:
    """On an overlap item, not having seen the first judgement is the point."""
    judges = {each.author_id for each in earlier}
    return (
        revision.blind
        and len(judges) == 1
        and revision.author_id not in judges
        and revision.item.memberships.filter(overlap=True).exists()
    )


def _settle_notices(revision: Revision, shown: Sequence[int]) -> None:
    # Few items have any, and building the update took a quarter of a save.
    noticed = Notice.including_pending.filter(item=revision.item)
    if revision.verdict != Verdict.FLAG and noticed.exists():
        settled = Q(reason=Notice.Reason.EMPTY_TEXT)
        if revision.author and revision.author.is_reviewer:
            settled |= Q(pk__in=shown)
        Notice.still_open().filter(settled, item=revision.item).update(settled_by=revision)
