"""Creating projects and changing their settings and splits."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings as django_settings
from django.db.models import Q
from django.utils.translation import gettext

from annotation.errors import Refused
from annotation.language import language_tag
from annotation.language.defaults import default_settings
from annotation.models import Job, Project, Revision, Silver, Split, SplitRole
from annotation.models.accounts import live_projects
from annotation.review.relabelling import relabel_project
from annotation.storage.database import locked, mark_changed, validate

DEFAULT_LANGUAGE = "it"


def get_project(name: str) -> Project:
    try:
        return live_projects().get(name=name)
    except Project.DoesNotExist:
        known = ", ".join(project.name for project in live_projects())
        advice = f"Its projects: {known}." if known else "Importing a file creates one."
        raise Refused(f"There is no project '{name}' in {django_settings.HOME}. {advice}") from None


def get_split(project: Project, name: str) -> Split:
    splits = list(project.splits.all())
    for split in splits:
        if split.name.lower() == name.lower():
            return split
    known = ", ".join(split.name for split in splits) or gettext("none yet")
    message = gettext("Project %(project)s has no split '%(name)s'. Its splits: %(known)s.")
    raise Refused(message % {"project": project.name, "name": name, "known": known})


def create_project(name: str, language: str = DEFAULT_LANGUAGE, **settings: object) -> Project:
    project = Project(name=name, **{**default_settings(language), **settings})
    validate(project)
    project.save()
    return project


@contextmanager
def project_for_import(name: str, language: str | None) -> Iterator[Project]:
    """The project, created if need be, and removed again if nothing came of the import."""
    existing = live_projects().filter(name=name).first()
    if existing and language and language_tag(language) != existing.language:
        raise Refused(f"Project {name} is in {existing.language_name}, not '{language}'.")
    project = existing or create_project(name, language or DEFAULT_LANGUAGE)
    try:
        yield project
    finally:
        with locked(project):
            if not existing and not project.batches.exists() and project.jobs.count() <= 1:
                project.delete()


def change_settings(project: Project, **changes: str) -> Project:
    """A new language brings its defaults, except where `changes` says otherwise."""
    with locked(project):
        project.refresh_from_db()
        before, words = _released_settings(project), (project.yes_word, project.no_word)
        language = language_tag(changes.pop("language", project.language))
        if language != project.language:
            if _holds_translations(project):
                raise Refused(
                    f"This project already holds {project.language_name} text. "
                    "Create another project for another language."
                )
            edited = {
                key: value for key, value in changes.items() if value != getattr(project, key)
            }
            changes = default_settings(language) | edited
        for field, value in changes.items():
            setattr(project, field, value)
        validate(project)
        project.save()
        if (project.yes_word, project.no_word) != words:
            relabel_project(project)
            mark_changed(project, by_batch=True)  # any item's label may be another now
        elif _released_settings(project) != before:
            mark_changed(project)
    return project


def _holds_translations(project: Project) -> bool:
    """What was undone does not count. What is proposed, or still being written, does."""
    coming = Q(proposed=True) | Q(job__state=Job.State.RUNNING)
    batches = project.batches.filter(Q(published=True) | coming)
    held = Q(batch__in=batches) | Q(batch=None)
    return any(
        table.including_pending.filter(held, item__batch__in=batches).exists()
        for table in (Silver, Revision)
    )


def _released_settings(project: Project) -> tuple[str, ...]:
    return project.language, project.direction, project.licence, project.credit


def role_from_name(name: str) -> SplitRole:
    """When in doubt a split is for testing, since nothing trains on those by accident."""
    if re.search(r"(?<!la)test", name, re.IGNORECASE):
        return SplitRole.TEST
    if re.search("train", name, re.IGNORECASE):
        return SplitRole.TRAINING
    if re.search(r"(?<![a-z])(mini)?(val|dev)", name, re.IGNORECASE):
        return SplitRole.VALIDATION
    return SplitRole.TEST


def set_split_role(split: Split, role: str) -> Split:
    with locked(split.project):
        if Split.objects.filter(pk=split.pk).exclude(role=role).update(role=role):
            mark_changed(split.project)
    split.role = role
    return split
