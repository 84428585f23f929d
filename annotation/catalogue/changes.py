"""Whose revisions have changed, for what a process keeps of them."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from annotation.chunking import chunks
from annotation.models import Project, Revision
from annotation.storage.prepared import prepared
from annotation.storage.texts import revisions_in


class Changes:
    """It does not cover imports: start afresh when one is published or undone."""

    def __init__(self, project: Project, backlog: int = 0) -> None:
        """The newest `backlog` revisions count as changed."""
        self.project = project
        earlier = revisions_in(project).order_by("-pk").values_list("pk", flat=True)[backlog:]
        self._newest = earlier.first() or 0
        self._undone = set(_undone(project.pk))

    def items(self) -> Iterator[list[int]]:
        """Those that were saved, undone or brought back since the last call."""
        # Saves hold the project's lock, so its revisions become visible in the order of their ids.
        saved = _saves_since(self.project.pk, self._newest)
        undone = set(_undone(self.project.pk))
        yield from chunks({item for _, item in [*saved, *undone ^ self._undone]}, 5000)
        self._newest, self._undone = max(saved)[0] if saved else self._newest, undone


@prepared
def _saves_since(project: Project, revision: int) -> QuerySet[Any]:
    return revisions_in(project).filter(pk__gt=revision).order_by("-pk").values_list("pk", "item")


@prepared
def _undone(project: Project) -> QuerySet[Any]:
    return Revision.objects.filter(undone_by__project=project).values_list("pk", "item")
