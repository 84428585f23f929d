"""Releases, and the runs and scores made from them."""

from pathlib import Path

from django.conf import settings
from django.db import models

from annotation.models.jobs import Job
from annotation.models.photos import FeatureSet
from annotation.models.projects import Project


class Release(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    version = models.BigIntegerField(help_text="The project's version that it holds")
    manifest = models.JSONField()
    feature_sets = models.ManyToManyField(FeatureSet)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["project", "version"], name="one_release_a_version")
        ]

    @property
    def folder(self) -> Path:
        return settings.HOME / "releases" / str(self.pk)

    @property
    def file_names(self) -> list[str]:
        return sorted([*self.manifest["files"], "manifest.json"])


class Run(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="runs")
    job = models.OneToOneField(Job, models.RESTRICT)
    recipe = models.TextField()
    seed = models.BigIntegerField()
    blind = models.BooleanField()
    train_splits = models.JSONField()
    valid_split = models.TextField(blank=True, help_text="Empty when photos were held back")
    feature_origins = models.JSONField()
    metrics = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    @property
    def folder(self) -> Path:
        return settings.HOME / "runs" / str(self.pk)


class Score(models.Model):
    class Against(models.TextChoices):
        GOLD = "gold"
        SILVER = "silver"
        SOURCE = "source"

    release = models.ForeignKey(Release, models.CASCADE, related_name="scores")
    job = models.OneToOneField(Job, models.RESTRICT)
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="scores")
    system = models.TextField(help_text="The run, predictions file or baseline")
    split = models.TextField()
    against = models.CharField(max_length=10, choices=Against)
    sampled = models.BooleanField(help_text="False if its gold was not drawn at random")
    correct = models.PositiveIntegerField()
    total = models.PositiveIntegerField()
    low = models.FloatField()
    high = models.FloatField()
    notes = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    @property
    def accuracy(self) -> float:
        return self.correct / self.total

    @property
    def interval(self) -> list[float]:
        """95%, clustered by photo."""
        return [self.low, self.high]
