from django.contrib.auth.models import AbstractUser
from django.db import models

from annotation.models.projects import Project

# Begins the name of a deleted project until its rows are cleared away. No other name can have it.
DELETED = "~"


def live_projects() -> models.QuerySet[Project]:
    return Project.objects.exclude(name__startswith=DELETED)


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    ADMIN = "admin"


class User(AbstractUser):
    role = models.CharField(max_length=10, choices=Role, default=Role.ANNOTATOR)
    projects = models.ManyToManyField(Project, blank=True, related_name="members")
    token_hash = models.CharField(max_length=64, blank=True, editable=False)
    token_made_at = models.DateTimeField(null=True, editable=False)

    def set_password(self, raw_password: str | None) -> None:
        """Whoever knew the old one may have made a token with it."""
        super().set_password(raw_password)
        self.token_hash, self.token_made_at = "", None

    def acts_as(self, role: str) -> bool:
        # Superusers come from `manage.py createsuperuser`, which knows no roles.
        return self.is_superuser or Role.values.index(self.role) >= Role.values.index(role)

    @property
    def is_admin(self) -> bool:
        return self.acts_as(Role.ADMIN)

    @property
    def is_reviewer(self) -> bool:
        return self.acts_as(Role.REVIEWER)

    def reachable_projects(self) -> models.QuerySet[Project]:
        return live_projects() if self.is_admin else self.projects.all()
