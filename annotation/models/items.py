"""An item and its texts. Every table here is insert-only."""

from django.db import models

from annotation.models.batches import Batched
from annotation.models.projects import Project, Split


class Item(Batched):
    project = models.ForeignKey(Project, models.CASCADE, related_name="items", db_index=False)
    split = models.ForeignKey(Split, models.CASCADE, related_name="items", db_index=False)
    question_id = models.TextField()
    image_id = models.TextField()
    queue_key = models.IntegerField(help_text="A hash of the image id: photos in random order")

    class Meta:
        constraints = [
            # Across splits too, or a test question could be trained on.
            models.UniqueConstraint(fields=["project", "question_id"], name="one_item_an_id")
        ]
        indexes = [models.Index(fields=["split", "queue_key", "id"], name="item_queue")]


class Source(Batched):
    """The English."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    question = models.TextField()
    answer = models.TextField()
    search_text = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["answer", "item"], name="source_cluster")]


class Details(Batched):
    """What GQA's official format adds to the English."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    type = models.TextField(help_text="GQA's structural type")
    fields = models.TextField(help_text="The record's other fields, as JSON")


class Silver(Batched):
    """A machine translation. An item's newest is its current one."""

    class Method(models.TextChoices):
        IMPORTED = "imported"
        FIXED = "fixed", "The project's word for yes or no"
        OPTION = "option", "The answer is an option of the translated question"
        CONTEXT = "context", "The answer was translated with its question"
        USUAL = "usual", "The answer got its most common translation in context"
        ALONE = "alone", "The answer was translated alone"
        FAILED = "failed", "The model gave nothing usable"

    item = models.ForeignKey(Item, models.CASCADE, related_name="silvers")
    question = models.TextField()
    answer = models.TextField()
    search_text = models.TextField()
    method = models.CharField(max_length=10, choices=Method)
    confidence = models.FloatField(null=True, help_text="The translator's, from 0 to 1")


class CachedTranslation(models.Model):
    key = models.CharField(
        max_length=64, primary_key=True, help_text="A hash of the engine's signature and the input"
    )
    output = models.TextField()
