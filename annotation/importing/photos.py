"""Writes the photos, region features and scene graphs that a project does not hold yet."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.formats.feature_store import write_store
from annotation.formats.files import bounded_lines, open_input
from annotation.formats.gqa import parse_scene_graph
from annotation.formats.json_records import read_records
from annotation.formats.photos import read_photos
from annotation.formats.region_tsv import MAX_LINE_MB, read_labels, read_regions
from annotation.models import Batch, FeatureSet, ObjectLabels, Photo, SceneGraph
from annotation.progress import Progress

ROWS_AT_ONCE = 500
LABELS_FILE = "objects_vocab.txt"  # as the detector's authors publish it


class PhotoImport:
    def __init__(self, batch: Batch, added: Counter[str], progress: Progress) -> None:
        self.batch = batch
        self.owners = {"batch": batch, "project": batch.project}
        self.added = added
        self.progress = progress

    def write(self, paths: Mapping[str, Path]) -> None:
        if path := paths.get("scene_graphs"):
            for graphs in chunks(self._new_scene_graphs(path), ROWS_AT_ONCE):
                self.added["scene_graphs"] += len(SceneGraph.objects.bulk_create(graphs))
        if path := paths.get("images"):
            for photos in chunks(self._new_photos(path), ROWS_AT_ONCE):
                self.added["photos"] += len(Photo.objects.bulk_create(photos))
        if path := paths.get("features"):
            self._write_features(path)
            if (beside := path.with_name(LABELS_FILE)).is_file():
                paths = {"object_labels": beside, **paths}
        if path := paths.get("object_labels"):
            self._write_labels(path)

    def _new_scene_graphs(self, path: Path) -> Iterator[SceneGraph]:
        held = self._current_hashes(SceneGraph)
        seen = set()
        with open_input(path, self.progress) as stream:
            for number, (image_id, graph) in read_records(stream, parse_scene_graph):
                if image_id in seen:
                    raise Refused(f"record {number:,}: photo {image_id} appears twice")
                seen.add(image_id)
                sha256 = hashlib.sha256(graph.encode()).hexdigest()
                if held.get(image_id) != sha256:
                    yield SceneGraph(**self.owners, image_id=image_id, sha256=sha256, graph=graph)

    def _new_photos(self, path: Path) -> Iterator[Photo]:
        held = self._current_hashes(Photo)
        for image_id, ending, content in read_photos(path, self.progress):
            sha256 = hashlib.sha256(content).hexdigest()
            if held.get(image_id) != sha256:
                # Named by content, so that no id or zip member can choose where a file goes.
                name = f"{sha256[:2]}/{sha256}{ending}"
                photo = Photo(**self.owners, image_id=image_id, sha256=sha256, file_name=name)
                photo.path.parent.mkdir(parents=True, exist_ok=True)
                photo.path.write_bytes(content)
                yield photo

    def _write_features(self, path: Path) -> None:
        held = list(self.batch.project.feature_sets.filter(grid_model=""))
        features = FeatureSet(**self.owners, name=path.name)
        if self.batch.project.synthetic:
            features.origin = "synthetic"
        with open_input(path, self.progress) as stream:
            stored = write_store(features.folder, read_regions(bounded_lines(stream, MAX_LINE_MB)))
            features.photos, features.dimensions, features.sha256 = stored
            if held and held[0].dimensions != features.dimensions:
                raise Refused(
                    f"its regions have {features.dimensions} values, but those that the project "
                    f"holds from {held[0].name} have {held[0].dimensions}"
                )
        if any(other.sha256 == features.sha256 for other in held):
            shutil.rmtree(features.folder)
        else:
            features.save()
            self.added["features"] += features.photos

    def _write_labels(self, path: Path) -> None:
        with open_input(path, self.progress) as stream:
            names = read_labels(stream)
        held = self.batch.project.object_labels.order_by("pk").last()
        if not held or held.names != names:
            ObjectLabels.objects.create(**self.owners, names=names)
            self.added["object_labels"] += len(names)

    def _current_hashes(self, model: type[Photo | SceneGraph]) -> dict[str, str]:
        rows = model.objects.filter(project=self.batch.project).order_by("pk")
        return dict(rows.values_list("image_id", "sha256").iterator())
