from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Now

from annotation.models.accounts import User
from annotation.models.batches import Batched, MaybeBatched
from annotation.models.items import Item, Silver
from annotation.models.projects import Project


class Route(models.TextChoices):
    """How an item came to be judged."""

    IMPORT = "import"
    SAMPLE = "sample"
    QUEUE = "queue"
    SEARCH = "search"
    RISK = "risk"
    EDITS = "edits"


class Verdict(models.TextChoices):
    VALIDATE = "validate"
    FLAG = "flag"
    EXCLUDE = "exclude"


class State(models.TextChoices):
    """Where an item stands. Only the last four follow from a revision."""

    UNTRANSLATED = "untranslated"
    SILVER = "silver"
    GOLD = "gold"
    DISPUTED = "disputed"
    FLAGGED = "flagged"
    EXCLUDED = "excluded"


class FlagReason(models.TextChoices):
    ENGLISH = "english", "The English is wrong"
    PHOTO = "photo", "The photo is unclear"
    DISCUSS = "discuss", "Needs discussion"


class Reversal(models.Model):
    """One act of undoing revisions. Deleting it brings them back."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="reversals")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    person = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="If all their work was undone"
    )
    since = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)


class Revision(MaybeBatched):
    """One judgement on one item. Its text is never changed or deleted."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="revisions")
    save_id = models.UUIDField(null=True, unique=True, help_text="Makes a repeated save harmless")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="revisions")
    verdict = models.CharField(max_length=10, choices=Verdict, db_default=Verdict.VALIDATE)
    question = models.TextField()
    answer = models.TextField()
    canonical = models.TextField(help_text="The answer as a training label")
    disagrees = models.BooleanField(db_default=False, help_text="Until someone judges it again")
    search_text = models.TextField()
    reason = models.CharField(max_length=10, choices=FlagReason, blank=True, db_default="")
    comment = models.TextField(blank=True, db_default="")

    route = models.CharField(max_length=10, choices=Route)
    shown_silver = models.ForeignKey(Silver, models.RESTRICT, null=True, related_name="+")
    blind = models.BooleanField(db_default=False, help_text="The author saw no other revision")
    ruling = models.BooleanField(db_default=False, help_text="A reviewer saw all before it")
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(db_default=Now())

    undone_by = models.ForeignKey(
        Reversal, models.SET_NULL, null=True, related_name="revisions", db_index=False
    )
    state = models.CharField(
        max_length=12, choices=State, db_default=State.GOLD, help_text="The item's, after this"
    )

    class Meta:
        # An index of them all holds nearly nothing but nulls, and the planner then shuns it.
        indexes = [
            models.Index(fields=["undone_by"], condition=Q(undone_by__isnull=False), name="undone")
        ]

    @property
    def text(self) -> tuple[str, str]:
        return self.question, self.answer


class Notice(Batched):
    """Something for a reviewer that a job came across. It does not change the item's state."""

    class Reason(models.TextChoices):
        OTHER_GOLD = "other_gold", "An imported file has a different text"
        EMPTY_TEXT = "empty_text", "The question or answer is empty"

    item = models.ForeignKey(Item, models.CASCADE, related_name="notices")
    reason = models.CharField(max_length=20, choices=Reason)
    question = models.TextField()
    answer = models.TextField()
    settled_by = models.ForeignKey(Revision, models.RESTRICT, null=True, related_name="+")

    @classmethod
    def still_open(cls) -> models.QuerySet["Notice"]:
        """A failed translation's notice also ends when the item gets another translation."""
        unsettled = Q(settled_by=None) | Q(settled_by__undone_by__isnull=False)
        later = Silver.objects.filter(item=OuterRef("item"), batch__gt=OuterRef("batch"))
        return cls.objects.filter(unsettled, Q(batch__signature="") | ~Exists(later))
