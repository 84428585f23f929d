"""Releases, and the figures that are published with them."""

from django.urls import path

from annotation.models import Project, Role
from frontend.views.base import Context, SignedInRequest, project_page


@project_page("releases", Role.REVIEWER)
def releases(request: SignedInRequest, project: Project) -> Context:
    return {"releases": project.releases.all()}


routes = [path("releases/", releases, name="releases")]
