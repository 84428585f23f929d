from dataclasses import asdict

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView
from annotation.models import Role
from annotation.stats import project_stats


class Stats(ProjectView):
    read_role = Role.ANNOTATOR

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, **path: str) -> Response:
        """The same document as `vaglio stats --json`."""
        stats = project_stats(self.project)
        return Response({"splits": {name: asdict(counts) for name, counts in stats.items()}})


routes = [
    path("stats/", Stats.as_view(), name="stats"),
]
