from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, ProjectView, attachment
from annotation.api.jobs import accepted, starts_job
from annotation.formats.release_changes import KINDS
from annotation.models import Role
from annotation.publishing.comparing import get_comparison


class ReleasePairSerializer(serializers.Serializer[object]):
    old = serializers.IntegerField(help_text="A release")
    new = serializers.IntegerField()


class ChangesQuery(ReleasePairSerializer):
    split = serializers.CharField(required=False, allow_blank=True)
    kind = serializers.ChoiceField(list(KINDS), required=False, allow_blank=True)


class ComparisonView(ProjectView):
    read_role = write_role = Role.REVIEWER


class ReleaseComparison(ComparisonView):
    @extend_schema(parameters=[ReleasePairSerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, **path: str) -> Response:
        """How many items differ, by split and kind. Large releases are refused until a POST."""
        pair = self.valid(ReleasePairSerializer, data=request.query_params)
        return Response(get_comparison(self.project, **pair).summary())

    @starts_job(ReleasePairSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Compare two releases of any size, and keep the result."""
        pair = self.valid(ReleasePairSerializer)
        return accepted(self, get_comparison(self.project, **pair).order())


class ReleaseChanges(Download, ComparisonView):
    @extend_schema(
        parameters=[ChangesQuery], responses={(200, "application/x-ndjson"): OpenApiTypes.BINARY}
    )
    def get(self, request: Request, project: str) -> HttpResponseBase:
        """A line for each item that differs: `kinds`, and its `old` and `new` record."""
        query = self.valid(ChangesQuery, data=request.query_params)
        old, new = query.pop("old"), query.pop("new")
        comparison = get_comparison(self.project, old, new)
        name = f"{project}-changes-{old}-{new}.jsonl"
        lines = comparison.json_lines(comparison.rows(**query))
        return attachment(lines, "application/x-ndjson", name)


routes = [
    path("releases/comparison/", ReleaseComparison.as_view(), name="release-comparison"),
    path("releases/comparison/changes/", ReleaseChanges.as_view(), name="release-changes"),
]
