"""Saving a person's judgement on an item."""

from collections.abc import Sequence
from uuid import UUID

from annotation.database import locked, mark_changed
from annotation.errors import Refused
from annotation.formats.text import clean_text
from annotation.language.answers import canonical_answer
from annotation.models import Item, Lease, Revision, User


class StaleSave(Exception):
    """Someone saved other text since this person loaded the item."""

    def __init__(self, current: Revision) -> None:
        self.current = current


def save_revision(
    item: Item,
    author: User,
    *,
    save_id: UUID,
    question: str,
    answer: str,
    base_revision: int | None,
    route: str,
    shown_silver: int | None = None,
    seconds: float | None = None,
    settles: Sequence[int] = (),
) -> Revision:
    """`base_revision` is the gold that the author saw; `settles`, the flags shown with it."""
    question, answer = _typed(question, "The question"), _typed(answer, "The answer")
    project = item.project
    with locked(project):
        if stored := Revision.objects.filter(save_id=save_id).first():
            same = (item.pk, author.pk, question, answer)
            if (stored.item_id, stored.author_id, stored.question, stored.answer) != same:
                raise Refused("That save_id belongs to another save. Give each a new one.")
            return stored
        current = item.revisions.order_by("pk").last()
        unseen = current and current.pk != base_revision
        if current and unseen and (current.question, current.answer) != (question, answer):
            raise StaleSave(current)
        revision = Revision.objects.create(
            item=item,
            author=author,
            save_id=save_id,
            question=question,
            answer=answer,
            canonical=canonical_answer(answer, project.yes_word, project.no_word),
            shown_silver=item.silvers.filter(pk=shown_silver).first() if shown_silver else None,
            route=route,
            seconds=seconds,
        )
        if settles and author.is_reviewer:
            item.flags.filter(pk__in=settles, settled_by=None).update(settled_by=revision)
        Lease.objects.filter(item=item).delete()
        mark_changed(project)
    return revision


def _typed(text: str, name: str) -> str:
    if not text.strip():
        raise Refused(f"{name} cannot be empty.")
    return clean_text(text.strip(), name)
