"""An item and its texts. Every table here is insert-only."""

from django.db import models

from annotation.models.batches import Batched, Bulk
from annotation.models.projects import Project, Split


class Item(Bulk):
    project = models.ForeignKey(
        Project, models.CASCADE, related_name="items", db_index=False, db_constraint=False
    )
    split = models.ForeignKey(Split, models.CASCADE, related_name="items", db_constraint=False)
    question_id = models.TextField()
    image_id = models.TextField()

    class Meta:
        constraints = [
            # Across splits too, or a test question could be trained on.
            models.UniqueConstraint(fields=["project", "question_id"], name="one_item_an_id")
        ]


class Source(Bulk):
    """The English."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, db_constraint=False)
    question = models.TextField()
    answer = models.TextField()


class Details(Bulk):
    """What GQA's official format adds to the English."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True, db_constraint=False)
    type = models.TextField(help_text="GQA's structural type")
    fields = models.TextField(help_text="The record's other fields, as JSON")


class Silver(Bulk):
    """A machine translation. An item's newest is its current one."""

    class Method(models.TextChoices):
        IMPORTED = "imported"
        FIXED = "fixed", "The project's word for yes or no"
        OPTION = "option", "The answer is an option of the translated question"
        CONTEXT = "context", "The answer was translated with its question"
        USUAL = "usual", "The answer got its most common translation in context"
        ALONE = "alone", "The answer was translated alone"
        FAILED = "failed", "The model gave nothing usable"

    item = models.ForeignKey(Item, models.CASCADE, related_name="silvers", db_constraint=False)
    question = models.TextField()
    answer = models.TextField()
    method = models.CharField(max_length=10, choices=Method)
    confidence = models.FloatField(null=True, help_text="The translator's, from 0 to 1")


class ShelfWrite(Batched):
    """A batch wrote to items on this shelf of the catalogue."""

    split = models.ForeignKey(Split, models.CASCADE, related_name="+")
    shelf = models.IntegerField()
    stamp = models.BigIntegerField(help_text="Random")


class CachedTranslation(models.Model):
    key = models.CharField(
        max_length=64, primary_key=True, help_text="A hash of the engine's signature and the input"
    )
    output = models.TextField()
