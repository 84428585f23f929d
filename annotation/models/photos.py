"""What a project holds about its photos. For each image id, the newest row counts."""

from pathlib import Path

from django.db import models

from annotation.models.batches import Batched, batch_folder
from annotation.models.projects import Project


class AboutPhoto(Batched):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    image_id = models.TextField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["project", "image_id"], name="%(class)s_by_id")]


class Photo(AboutPhoto):
    file_name = models.TextField()

    @property
    def path(self) -> Path:
        return batch_folder(self.batch_id) / "photos" / self.file_name


class SceneGraph(AboutPhoto):
    graph = models.TextField(help_text="GQA's record, as JSON")


class FeatureSet(Batched):
    """One file of region features, or one job's."""

    DETECTOR = "faster-rcnn"

    project = models.ForeignKey(Project, models.CASCADE, related_name="feature_sets")
    name = models.TextField(help_text="The file's")
    origin = models.TextField(default=DETECTOR, help_text="What made them. A run reads one origin.")
    grid_model = models.TextField(blank=True, help_text="If a job made them: its model or folder")
    sha256 = models.CharField(max_length=64)
    photos = models.PositiveIntegerField()
    dimensions = models.PositiveIntegerField()

    class Meta:
        ordering = ["pk"]

    @property
    def folder(self) -> Path:
        return batch_folder(self.batch_id) / "features"


class ObjectLabels(Batched):
    """The names of the detector's classes, by id."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="object_labels")
    names = models.JSONField()
