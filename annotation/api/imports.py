from pathlib import Path
from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView, View
from annotation.api.jobs import accepted, starts_job
from annotation.errors import Refused
from annotation.importing import inputs
from annotation.importing.job import PARTS, order_import


class ImportSerializer(serializers.Serializer[object]):
    """Each part is an upload, or the name of a file or folder in the server's inbox."""

    split = serializers.CharField(required=False, allow_blank=True, default="")
    dry_run = serializers.BooleanField(default=False)

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for part in PARTS:
            fields[part] = serializers.FileField(required=False, allow_empty_file=True)
            fields[f"{part}_from_inbox"] = serializers.CharField(required=False, allow_blank=True)
        return fields


class Imports(ProjectView):
    @starts_job(ImportSerializer)
    def post(self, request: Request, **path: str) -> Response:
        form = self.valid(ImportSerializer)
        files: dict[str, Path] = {}
        for part in PARTS:
            upload, name = form.get(part), form.get(f"{part}_from_inbox")
            if upload and name:
                raise Refused(f"For {part}, give an upload or a file from the inbox, not both.")
            if upload or name:
                files[part] = inputs.keep_upload(upload) if upload else inputs.from_inbox(str(name))
        return accepted(self, order_import(self.project, form["split"], files, form["dry_run"]))


class Inbox(View):
    @extend_schema(responses={200: {"type": "array", "items": {"type": "string"}}})
    def get(self, request: Request) -> Response:
        return Response(inputs.inbox_names())


routes = [
    path("imports/", Imports.as_view(), name="imports"),
]
