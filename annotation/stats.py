"""A project's counts, by split."""

from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q

from annotation.models import Photo, Project, Revision, Split
from annotation.texts import with_texts


@dataclass
class SplitStats:
    role: str
    items: int
    images: int
    images_missing: int
    source: int
    silver: int
    untranslated: int
    validated: int
    revisions: int
    source_answers: int
    target_answers: int


def project_stats(project: Project) -> dict[str, SplitStats]:
    return {split.name: _split_stats(split) for split in project.splits.all()}


def _split_stats(split: Split) -> SplitStats:
    counts = with_texts(split.items.all()).aggregate(
        items=Count("pk"),
        images=Count("image_id", distinct=True),
        source=Count("english"),
        silver=Count("machine"),
        untranslated=Count("english", filter=Q(machine__pk=None)),
        source_answers=Count("english__answer", distinct=True),
        target_answers=Count("machine__answer", distinct=True, filter=~Q(machine__method="failed")),
    )
    photo = Photo.objects.filter(project=split.project_id, image_id=OuterRef("image_id"))
    missing = split.items.filter(~Exists(photo)).values("image_id").distinct().count()
    judged = Revision.objects.filter(item__split=split).aggregate(
        validated=Count("item", distinct=True), revisions=Count("pk")
    )
    return SplitStats(role=split.role, images_missing=missing, **counts, **judged)
