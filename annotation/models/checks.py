"""What the last scoring found. All of it can be worked out again."""

from typing import Any

from django.db import models

from annotation.models.items import Item
from annotation.models.projects import Project, Split

# These rows never stand in the way of undoing an import. The next scoring removes them.
LOOSE: dict[str, Any] = {"on_delete": models.DO_NOTHING, "db_constraint": False}


class Scoring(models.Model):
    """A split's last complete scoring."""

    split = models.OneToOneField(Split, primary_key=True, related_name="+", **LOOSE)
    project = models.ForeignKey(Project, models.CASCADE, related_name="scorings")
    version = models.BigIntegerField(help_text="The project's, at the start")
    bulk_version = models.BigIntegerField()
    scored_at = models.DateTimeField(auto_now=True)
    risks = models.JSONField(help_text="Pairs of a risk and how many items have it")
    hits = models.JSONField(help_text="By the item's state, then by check")
    learnt = models.JSONField(help_text="What the model learnt from, and how it did there")


class Risk(models.Model):
    item = models.OneToOneField(Item, primary_key=True, related_name="+", **LOOSE)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    value = models.FloatField(help_text="The probability that the item needs a correction")

    class Meta:
        indexes = [models.Index(fields=["project", "-value", "item"], name="riskiest_first")]


class Hit(models.Model):
    """A finding in an item's text, silver or gold."""

    item = models.ForeignKey(Item, related_name="+", **LOOSE)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    after_revision = models.BigIntegerField(help_text="The one that was checked, or 0")
    check_id = models.CharField(max_length=30)
    field = models.CharField(max_length=10)
    message = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["project", "check_id", "item"], name="hits_of_a_check")]


class Variants(models.Model):
    """The ways in which one English question or answer is translated, where there are several."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField(help_text="A hash of the English, which may be too long to index")
    field = models.CharField(max_length=10)
    english = models.TextField()
    wordings = models.JSONField(help_text="Each text, its silver count and the items it is gold of")

    class Meta:
        indexes = [models.Index(fields=["project", "key"], name="variants_of_english")]
