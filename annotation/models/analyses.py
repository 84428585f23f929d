"""Error analyses, and who has seen which predictions."""

from django.db import models

from annotation.models.accounts import User
from annotation.models.items import Item


class Analysis(models.Model):
    """A seeded share of a score's items. Its wrong answers are the mistakes."""

    score = models.ForeignKey("Score", models.CASCADE, related_name="analyses")
    seed = models.BigIntegerField()
    size = models.PositiveIntegerField(help_text="Items drawn, right or wrong")
    classes = models.JSONField(help_text="Names. A class's place, counted from 1, is its key.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["score", "seed"], name="one_draw_a_seed")]


class Mistake(models.Model):
    analysis = models.ForeignKey(Analysis, models.CASCADE, related_name="mistakes")
    question_id = models.TextField()
    question = models.TextField()
    expected = models.TextField()
    given = models.TextField()
    suggested = models.PositiveSmallIntegerField(null=True, help_text="A class's key, computed")
    reason = models.TextField(blank=True, help_text="For the suggestion")
    chosen = models.PositiveSmallIntegerField(null=True, help_text="A class's key, from a person")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]


class Sighting(models.Model):
    """Someone was shown a model's answer to an item, which then had this text."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="sightings", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    question = models.TextField()
    answer = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="seen_once")]
