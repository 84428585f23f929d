from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.administration import projects
from annotation.api import deleting
from annotation.api.base import ProjectView, View
from annotation.measures.counts import answer_vocabulary
from annotation.models import Project, Role, Split

_OPTIONAL = {"required": False}
_PREFIX = {"trim_whitespace": False}


class ProjectSerializer(serializers.ModelSerializer[Project]):
    class Meta:
        model = Project
        exclude = ["id", "version", "bulk_version"]
        read_only_fields = ["synthetic"]
        extra_kwargs = {
            "language": _OPTIONAL,
            "direction": _OPTIONAL,
            "translation_model": _OPTIONAL,
            "translation_prefix": _PREFIX,
            "back_translation_prefix": _PREFIX,
        }


class SettingsSerializer(ProjectSerializer):
    name = serializers.CharField(read_only=True)


class SplitSerializer(serializers.ModelSerializer[Split]):
    class Meta:
        model = Split
        fields = ["name", "role"]
        read_only_fields = ["name"]


class ProjectList(View, generics.ListAPIView[Project]):
    """The projects that the caller can reach."""

    read_role = Role.ANNOTATOR
    serializer_class = ProjectSerializer
    queryset = Project.objects.none()

    def get_queryset(self) -> QuerySet[Project]:
        return self.user.reachable_projects()

    @extend_schema(responses={status.HTTP_201_CREATED: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Settings that are left out get their language's defaults."""
        project = projects.create_project(**self.valid(ProjectSerializer))
        return self.show(project, status.HTTP_201_CREATED)


class ProjectDetail(ProjectView):
    read_role = Role.ANNOTATOR
    serializer_class = SettingsSerializer

    def get(self, request: Request, **path: str) -> Response:
        """The project's settings."""
        return self.show(self.project)

    def patch(self, request: Request, **path: str) -> Response:
        """Change settings. A new language brings its defaults."""
        changes = self.valid(SettingsSerializer, partial=True)
        return self.show(projects.change_settings(self.project, **changes))


class Answers(ProjectView):
    read_role = Role.ANNOTATOR

    @extend_schema(responses={200: {"type": "array", "items": {"type": "string"}}})
    def get(self, request: Request, **path: str) -> Response:
        """The answers in use, the most frequent first."""
        return Response(answer_vocabulary(self.project))


class SplitDetail(ProjectView):
    serializer_class = SplitSerializer

    def patch(self, request: Request, project: str, split: str) -> Response:
        """Change a split's role."""
        role = self.valid(SplitSerializer)["role"]
        return self.show(projects.set_split_role(projects.get_split(self.project, split), role))


routes = [
    path("", ProjectDetail.as_view(), name="project"),
    path("splits/<str:split>/", SplitDetail.as_view(), name="split"),
    path("answers/", Answers.as_view(), name="answers"),
    *deleting.routes,
]
