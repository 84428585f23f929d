from django.db import models
from django.db.models.functions import Now

from annotation.models.accounts import User
from annotation.models.batches import MaybeBatched
from annotation.models.items import Item, Silver


class Route(models.TextChoices):
    """How an item came to be judged."""

    IMPORT = "import"
    QUEUE = "queue"
    SEARCH = "search"


class Revision(MaybeBatched):
    """One judgement on one item. Append-only: an item's newest revision is its gold text."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="revisions")
    save_id = models.UUIDField(null=True, unique=True, help_text="Makes a repeated save harmless")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="revisions")
    question = models.TextField()
    answer = models.TextField()
    canonical = models.TextField(help_text="The answer as a training label")
    shown_silver = models.ForeignKey(Silver, models.RESTRICT, null=True, related_name="+")
    route = models.CharField(max_length=10, choices=Route)
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(db_default=Now())


class Flag(MaybeBatched):
    """Something that a reviewer should decide."""

    class Reason(models.TextChoices):
        OTHER_GOLD = "other_gold", "An import brought another validated text"
        EMPTY_TEXT = "empty_text", "The question or answer is empty"

    item = models.ForeignKey(Item, models.CASCADE, related_name="flags")
    reason = models.CharField(max_length=20, choices=Reason)
    question = models.TextField()
    answer = models.TextField()
    settled_by = models.ForeignKey(Revision, models.RESTRICT, null=True, related_name="+")


class Lease(models.Model):
    """An item set aside for one person."""

    item = models.OneToOneField(Item, models.CASCADE, primary_key=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="leases")
    expires_at = models.DateTimeField()
