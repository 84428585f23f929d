from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import comparisons
from annotation.api.base import Download, ProjectView, attachment
from annotation.api.jobs import accepted, starts_job
from annotation.formats.release import zipped
from annotation.models import Release, Role
from annotation.publishing.releases import order_release


class ReleaseSerializer(serializers.ModelSerializer[Release]):
    class Meta:
        model = Release
        fields = ["id", "created_at", "manifest"]


class ReleaseView(ProjectView):
    read_role = Role.REVIEWER
    serializer_class = ReleaseSerializer
    queryset = Release.objects.none()

    def get_queryset(self) -> QuerySet[Release]:
        return self.project.releases.defer("marks")


class ReleaseList(ReleaseView, generics.ListAPIView[Release]):
    """The releases, the newest first. A manifest names its files."""

    @starts_job(None)
    def post(self, request: Request, **path: str) -> Response:
        """The job's result names the release, which is the last one if nothing has changed."""
        return accepted(self, order_release(self.project))


class ReleaseZip(Download, ReleaseView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, **path: str) -> HttpResponseBase:
        """Every file of the release."""
        release = self.get_object()
        files = zipped(release.folder / name for name in release.file_names)
        return attachment(files, "application/zip", f"{self.project.name}-release-{release.pk}.zip")


class ReleaseFile(Download, ReleaseView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str, **path: str) -> FileResponse:
        """One file of the release, such as `testdev.json` or `items.jsonl`."""
        release = self.get_object()
        if name not in release.file_names:
            raise Http404("The release has no such file.")
        return FileResponse((release.folder / name).open("rb"), as_attachment=True)


routes = [
    path("releases/", ReleaseList.as_view(), name="releases"),
    path("releases/<int:pk>/zip/", ReleaseZip.as_view(), name="release-zip"),
    path("releases/<int:pk>/files/<str:name>", ReleaseFile.as_view(), name="release-file"),
    *comparisons.routes,
]
