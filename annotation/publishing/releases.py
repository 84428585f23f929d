"""Cutting releases: immutable files, read from one snapshot of a project."""

from annotation.durable import move_into_place
from annotation.errors import Refused
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.models import (
    Job,
    Project,
    Release,
)
from annotation.publishing.contents import ReleaseWriter
from annotation.publishing.marks import current_marks
from annotation.storage.database import snapshot


def order_release(project: Project) -> Order:
    if not project.splits.exists():
        raise Refused(f"Project {project.name} has no items to release. Import some first.")
    return Order(project, Job.Kind.RELEASE, "Cut a release")


def get_release(project: Project, release_id: int) -> Release:
    try:
        return project.releases.get(pk=release_id)
    except Release.DoesNotExist:
        raise Refused(f"Project {project.name} has no release {release_id}.") from None


def current_release(context: JobContext) -> Release:
    """The release that holds the project as it stands, cut now if there is none."""
    folder = context.scratch / "release"
    with snapshot():
        project = Project.objects.get(pk=context.project.pk)
        if release := project.releases.filter(version=project.version).first():
            context.log(f"Release {release.pk} is up to date.")
            return release
        feature_sets = list(project.feature_sets.all())
        writer = ReleaseWriter(project, folder, context)
        fields = {
            "manifest": writer.write(feature_sets),
            "contributors": writer.pseudonyms.people,
            "marks": current_marks(project),
        }
    with context.committing():
        release, created = project.releases.get_or_create(version=project.version, defaults=fields)
        if created:
            release.feature_sets.set(feature_sets)
            move_into_place(folder, release.folder)
    context.log(f"Cut release {release.pk}.")
    return release
