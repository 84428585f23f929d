from django.http import Http404, HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from annotation.api.base import Download, attachment
from annotation.api.releases import ReleaseView
from annotation.formats.archives import zip_stream
from annotation.publishing.exporting import FORMATS, check_format, exported_files

KINDS = ["lxmert", *FORMATS]


class ReleaseExport(Download, ReleaseView):
    @extend_schema(
        parameters=[OpenApiParameter("kind", str, OpenApiParameter.PATH, enum=KINDS)],
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, kind: str, **path: str) -> HttpResponseBase:
        """A zip of the release in this format, which is sent as it is made."""
        release = self.get_object()
        if kind not in KINDS:
            raise Http404(f"The formats are {', '.join(KINDS)}.")
        check_format(kind)
        name = f"{self.project.name}-release-{release.pk}-{kind}.zip"
        return attachment(zip_stream(exported_files(release, kind)), "application/zip", name)


routes = [
    path("releases/<int:pk>/export/<str:kind>/", ReleaseExport.as_view(), name="release-export")
]
