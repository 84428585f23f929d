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
    # These two hold the database's ids, and so stay out of the files.
    contributors = models.JSONField(default=list, help_text="Accounts, by their pseudonyms' order")
    marks = models.JSONField(default=dict, help_text="Where the project's history stood")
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
    overrides = models.JSONField(default=dict, help_text="Settings other than the recipe's")
    english = models.BooleanField(default=False, help_text="It learnt the English text")
    continues = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    seed = models.BigIntegerField()
    blind = models.BooleanField()
    train_splits = models.JSONField()
    valid_split = models.TextField(blank=True, help_text="Empty when photos were held back")
    feature_origin = models.TextField()
    metrics = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    @property
    def folder(self) -> Path:
        return settings.HOME / "runs" / str(self.pk)

    @property
    def name(self) -> str:
        traits = ", English" * bool(self.overrides.get("english")) + ", blind" * self.blind
        return f"run {self.pk} ({self.recipe}{traits})"

    @property
    def seen_splits(self) -> set[str]:
        """Those that it, or a run that it continues, learnt from or chose its epoch on."""
        own = {*self.train_splits, self.valid_split} - {""}
        return own | self.continues.seen_splits if self.continues else own


class Score(models.Model):
    class Against(models.TextChoices):
        GOLD = "gold"
        SILVER = "silver"
        SOURCE = "source"

    class Kind(models.TextChoices):
        RANDOM = "random"
        MAJORITY = "majority"
        RUN = "run"
        FIRST_STEP = "first_step", "An English run, on questions translated into English"
        TRANSLATE_TEST = "translate_test", "The same, with its answers translated back"
        UPLOAD = "upload"

    release = models.ForeignKey(Release, models.CASCADE, related_name="scores")
    job = models.ForeignKey(Job, models.RESTRICT)
    kind = models.CharField(max_length=20, choices=Kind)
    inflected = models.BooleanField(default=False)
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="scores")
    system = models.TextField(help_text="The run, predictions file or baseline")
    split = models.TextField()
    against = models.CharField(max_length=10, choices=Against)
    items = models.CharField(max_length=10, choices=Against, help_text="The text that chose them")
    sampled = models.BooleanField(help_text="False if its gold was not drawn at random")
    correct = models.PositiveIntegerField()
    total = models.PositiveIntegerField()
    low = models.FloatField()
    high = models.FloatField()
    ceiling = models.FloatField(null=True, help_text="The share that its vocabulary can answer")
    by_type = models.JSONField(default=dict, help_text="[correct, total] by question type")
    notes = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    @property
    def folder(self) -> Path:
        return settings.HOME / "scores" / str(self.pk)

    @property
    def accuracy(self) -> float:
        return self.correct / self.total

    @property
    def interval(self) -> list[float]:
        """95%, clustered by photo."""
        return [self.low, self.high]
