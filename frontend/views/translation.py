from django.urls import path

from annotation.models import Project, Role
from annotation.stats import project_stats
from frontend.views.base import Context, SignedInRequest, project_page


@project_page("translation", Role.ADMIN)
def translation(request: SignedInRequest, project: Project) -> Context:
    return {"splits": project_stats(project)}


routes = [path("translation/", translation, name="translation")]
