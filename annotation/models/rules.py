"""Answer rules. Nothing here is rewritten: a change adds rows, and undoing it hides them."""

from django.db import models

from annotation.language.senses import Rule, Sense
from annotation.models.accounts import User
from annotation.models.projects import Project


class RuleChange(models.Model):
    class Kind(models.TextChoices):
        RULE = "rule", "Set a rule"
        SAFE = "safe", "Accepted the safe changes"
        SHEET = "sheet", "Imported a spreadsheet"
        COLLISION = "collision", "Accepted a collision"

    project = models.ForeignKey(Project, models.CASCADE, related_name="rule_changes")
    kind = models.CharField(max_length=10, choices=Kind)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    save_id = models.UUIDField(null=True, unique=True, help_text="Makes a repeated save harmless")
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)
    undone_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]


class AnswerRule(models.Model):
    """One version of an English answer's rule. The newest that was not undone holds."""

    change = models.ForeignKey(RuleChange, models.CASCADE, related_name="rules")
    english = models.TextField(db_index=True)
    canonical = models.TextField(blank=True)
    senses = models.JSONField(default=list)

    @property
    def rule(self) -> Rule:
        senses = (Sense(s["by"], tuple(s["values"]), s["canonical"]) for s in self.senses)
        return Rule(self.canonical, tuple(senses))


class AcceptedCollision(models.Model):
    """These English answers may share this label."""

    change = models.OneToOneField(RuleChange, models.CASCADE, related_name="collision")
    label = models.TextField()
    english = models.JSONField()
