"""Undoing revisions. They stay in the history, marked as undone."""

from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from annotation.errors import Refused
from annotation.models import Item, Project, Reversal, Revision, User
from annotation.review.standing import restate
from annotation.storage.database import locked, mark_changed


def undo(
    project: Project, author: User, revisions: QuerySet[Revision], **details: object
) -> Reversal | None:
    with locked(project):
        live = revisions.filter(undone_by=None)
        if not (item_pks := set(live.values_list("item", flat=True))):
            return None
        reversal = Reversal.objects.create(project=project, author=author, **details)
        live.update(undone_by=reversal)
        restate(item_pks)
        mark_changed(project)
    return reversal


def undo_own_save(project: Project, author: User, save_id: UUID) -> Reversal | None:
    return undo(project, author, author.revisions.filter(item__project=project, save_id=save_id))


def revert_item(item: Item, author: User, up_to: int) -> Reversal | None:
    """Back to the machine text. Revisions newer than those the author saw are kept."""
    return undo(item.project, author, item.revisions.filter(pk__lte=up_to))


def revert_person(project: Project, author: User, person: User, since: datetime) -> Reversal:
    work = person.revisions.filter(item__project=project, created_at__gte=since)
    with locked(project):
        # What that work replaced counts again.
        person.revisions.filter(
            item__in=work.filter(undone_by=None).values("item"),
            created_at__lt=since,
            undone_by__in=project.reversals.filter(
                author=person, person=None, created_at__gte=since
            ),
        ).update(undone_by=None)
        if reversal := undo(project, author, work, person=person, since=since):
            return reversal
    raise Refused(
        f"{person.username} has no work in this project since {since:%Y-%m-%d %H:%M} UTC."
    )


def bring_back(reversal: Reversal) -> None:
    with locked(reversal.project):
        item_pks = set(reversal.revisions.values_list("item", flat=True))
        reversal.delete()
        restate(item_pks)
        mark_changed(reversal.project)
