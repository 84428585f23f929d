from django.contrib.auth.models import AbstractUser
from django.db import models

from annotation.models.projects import Project


class Role(models.TextChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    ADMIN = "admin"


class User(AbstractUser):
    role = models.CharField(max_length=10, choices=Role, default=Role.ANNOTATOR)
    projects = models.ManyToManyField(Project, blank=True, related_name="members")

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
        return Project.objects.all() if self.is_admin else self.projects.all()
