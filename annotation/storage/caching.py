"""Keeping what is slow to work out for as long as it holds."""

from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import cache

from annotation.models import Project
from annotation.models.accounts import DELETED

T = TypeVar("T")


class ByProject(dict[int, T]):
    """Any process may delete a project, so each new entry drops those of the deleted ones."""

    def __setitem__(self, project: int, value: T) -> None:
        if others := set(self) - {project}:
            alive = Project.objects.exclude(name__startswith=DELETED).values_list("pk", flat=True)
            for deleted in others.difference(alive):
                self.pop(deleted, None)
        super().__setitem__(project, value)


def until_next_batch(project: Project, name: str, compute: Callable[[], T]) -> T:
    """For what changes only with an import, a translation or the words for yes and no."""
    version = Project.objects.values_list("bulk_version", flat=True).get(pk=project.pk)
    return cast(T, cache.get_or_set(f"{name}-{project.pk}", compute, None, version=version))
