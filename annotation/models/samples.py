"""Who should review what."""

from django.db import models

from annotation.models.accounts import User
from annotation.models.items import Item
from annotation.models.projects import Project, Split


class Sample(models.Model):
    split = models.ForeignKey(Split, models.CASCADE, related_name="samples")
    size = models.PositiveIntegerField()
    seed = models.BigIntegerField()
    overlap = models.FloatField(help_text="The share that two people judge")
    balance = models.JSONField(help_text="The largest gap to the split's shares, by facet")
    is_open = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


class Audit(models.Model):
    """Samples that are scored together: half of their items from training, and half from test."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="audits")
    samples = models.ManyToManyField(Sample, related_name="audits")
    size = models.PositiveIntegerField()
    seed = models.BigIntegerField()

    class Meta:
        ordering = ["-pk"]


class SampleItem(models.Model):
    sample = models.ForeignKey(Sample, models.CASCADE, related_name="members")
    item = models.ForeignKey(Item, models.CASCADE, related_name="memberships")
    overlap = models.BooleanField(default=False)
    replaces = models.OneToOneField("self", models.CASCADE, null=True, related_name="replacement")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sample", "item"], name="once_a_sample")]


class Lease(models.Model):
    """An item set aside for one person or, once they skip it, kept from them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="leases", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="leases")
    skipped = models.BooleanField(default=False)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "user"], name="one_lease_a_person")]
