from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models


class Tuning(models.Model):
    """A translation model that was fine-tuned on a project's validated questions."""

    project = models.ForeignKey("Project", models.CASCADE, related_name="tunings")
    job = models.OneToOneField("Job", models.CASCADE)
    base = models.TextField(help_text="The model that it started from")
    prefix = models.TextField(blank=True)
    seed = models.BigIntegerField()
    splits = models.JSONField(help_text="The names of those that gave pairs")
    pairs = models.PositiveIntegerField(help_text="How many it was tuned on")
    comparison = models.JSONField(help_text="With the base model, on the pairs held back")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    @property
    def name(self) -> str:
        """Stands for the model wherever one is named, whichever machine holds the home."""
        return f"tuned-{self.pk}"

    @property
    def sides(self) -> list[tuple[str, dict[str, Any]]]:
        """The base model's scores and its own."""
        return [("base", self.comparison["base"]), (self.name, self.comparison["tuned"])]

    @property
    def folder(self) -> Path:
        return settings.HOME / "tunings" / self.name
