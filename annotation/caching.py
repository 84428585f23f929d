"""Keeping what is slow to work out for as long as it holds."""

from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import cache

from annotation.models import Project

T = TypeVar("T")


def until_next_batch(project: Project, name: str, compute: Callable[[], T]) -> T:
    """For what changes only with an import, a translation or the words for yes and no."""
    version = Project.objects.values_list("bulk_version", flat=True).get(pk=project.pk)
    return cast(T, cache.get_or_set(f"{name}-{project.pk}", compute, None, version=version))
