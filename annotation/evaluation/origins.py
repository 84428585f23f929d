"""Where region features came from. On another extractor's, a model's accuracy collapses."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from annotation.errors import Refused
from annotation.formats.feature_store import FeatureStore
from annotation.formats.text import clean_text
from annotation.models import FeatureSet, Project, Run
from annotation.storage.database import locked, mark_changed


def choose_origin(project: Project, asked: str | None) -> str:
    """Unless one is asked for, the origin with the most photos."""
    photos: Counter[str] = Counter()
    for each in project.feature_sets.all():
        photos[each.origin] += each.photos
    if not photos:
        raise Refused(f"Project {project.name} has no region features. Import them first.")
    if asked and asked not in photos:
        raise Refused(f"No features have the origin '{asked}'. The origins: {', '.join(photos)}.")
    return asked or photos.most_common(1)[0][0]


def features_of(sets: Iterable[FeatureSet], origin: str) -> FeatureStore:
    return open_sets(each for each in sets if each.origin == origin)


def open_sets(sets: Iterable[FeatureSet]) -> FeatureStore:
    return _open(tuple((each.folder, each.sha256) for each in sets))


@lru_cache(maxsize=4)
def _open(sets: tuple[tuple[Path, str], ...]) -> FeatureStore:
    """Kept, since the index of a full set takes longer to read than a question to answer."""
    return FeatureStore([folder for folder, _ in sets])


def set_origin(project: Project, set_id: int, origin: str) -> FeatureSet:
    """The file does not say which extractor wrote it, so an admin can."""
    if not (origin := clean_text(origin.strip(), "The origin")):
        raise Refused("The origin cannot be empty.")
    with locked(project):
        features = project.feature_sets.filter(pk=set_id, grid_model="").first()
        if not features:
            raise Refused(f"Project {project.name} has no imported features {set_id}.")
        if origin == features.origin:
            return features
        if project.feature_sets.filter(origin=origin).exclude(grid_model="").exists():
            raise Refused(f"'{origin}' is the origin of a grid. Choose another name.")
        runs = Run.objects.filter(release__feature_sets=features, feature_origin=features.origin)
        if run := runs.first():
            raise Refused(f"Run {run.pk} was trained with these features as {features.origin}.")
        features.origin = origin
        features.save(update_fields=["origin"])
        mark_changed(project)
    return features
