from typing import Any

from django.http import Http404, HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, ProjectView, attachment
from annotation.measures.statistics import statistics
from annotation.measures.statistics_tables import MEDIA_TYPES, tables
from annotation.models import Role


class StatsQuery(serializers.Serializer[object]):
    split = serializers.CharField(
        required=False, allow_blank=True, help_text="Of the frequent answers. Default: all"
    )


class StatsView(ProjectView):
    read_role = Role.ANNOTATOR

    def statistics(self) -> dict[str, Any]:
        return statistics(self.project, **self.valid(StatsQuery, data=self.request.query_params))


class Stats(StatsView):
    @extend_schema(parameters=[StatsQuery], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, **path: str) -> Response:
        """The same document as `vaglio stats --json`."""
        return Response(self.statistics())


class StatsTable(Download, StatsView):
    @extend_schema(
        operation_id="projects_stats_table",
        parameters=[
            StatsQuery,
            OpenApiParameter("table", location="path", enum=["splits", "answers"]),
            OpenApiParameter("kind", location="path", enum=list(MEDIA_TYPES)),
        ],
        responses={(200, media): OpenApiTypes.BINARY for media in MEDIA_TYPES.values()},
    )
    def get(self, request: Request, project: str, table: str, kind: str) -> HttpResponseBase:
        """One of the paper's tables, as CSV, Markdown or LaTeX."""
        found = tables(self.statistics(), self.project.language_name).get(table)
        if not (found and kind in MEDIA_TYPES):
            raise Http404("The tables are splits and answers, as csv, md or tex.")
        media_type = f"{MEDIA_TYPES[kind]}; charset=utf-8"
        return attachment(found.file(kind), media_type, f"{project}-{table}.{kind}")


routes = [
    path("stats/", Stats.as_view(), name="stats"),
    path("stats/<str:table>.<str:kind>", StatsTable.as_view(), name="stats-table"),
]
