"""Wording that a project has settled on."""

from django.db import models

from annotation.language.fixes import Fix
from annotation.models.accounts import User
from annotation.models.projects import Project


class FixRule(models.Model):
    """A correction for all the silver that it fits. Silver itself is never rewritten.

    Rows with the same field, English and old wording are versions of one rule, and the newest
    that was not undone is live. No author means the command line.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="fix_rules")
    field = models.CharField(max_length=10)
    english = models.TextField()
    old = models.TextField()
    new = models.TextField()
    version = models.PositiveIntegerField()
    exceptions = models.JSONField(help_text="The question ids that it leaves alone")
    taught_by = models.JSONField(help_text="The ids of the splits where people gave its answer")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)

    replaced = False  # set when the history is read

    @property
    def standing(self) -> str:
        return "undone" if self.undone_at else "replaced" if self.replaced else "live"

    @property
    def fix(self) -> Fix:
        return Fix(self.field, self.english, self.old, self.new)


class GlossaryTerm(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="glossary")
    english = models.CharField(max_length=100)
    preferred = models.CharField(max_length=100)
    avoid = models.JSONField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["english"]
        constraints = [models.UniqueConstraint(fields=["project", "english"], name="one_term")]
