from itertools import product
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
from annotation.formats.previews import preview
from annotation.formats.question_tables import HEADINGS
from annotation.importing import inputs
from annotation.importing.job import PARTS, order_import
from annotation.importing.staging import TEXT_PARTS


class ImportSerializer(serializers.Serializer[object]):
    """Each part is an upload, or the name of a file or folder in the server's inbox."""

    split = serializers.CharField(required=False, allow_blank=True, default="")
    dry_run = serializers.BooleanField(default=False)

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for part in PARTS:
            fields[part] = serializers.FileField(required=False, allow_empty_file=True)
            fields[f"{part}_from_inbox"] = serializers.CharField(required=False, allow_blank=True)
        for part, name in product(TEXT_PARTS, HEADINGS):
            fields[f"{part}_{name}_column"] = serializers.CharField(
                required=False, allow_blank=True, help_text="Its heading, if not the usual one"
            )
        return fields


class FileToPreviewSerializer(serializers.Serializer[object]):
    file = serializers.FileField(
        required=False, allow_empty_file=True, help_text="Of CSV, the first megabyte is enough"
    )
    file_from_inbox = serializers.CharField(required=False, allow_blank=True)


class TablePreviewSerializer(serializers.Serializer[object]):
    header = serializers.ListField(child=serializers.CharField(), help_text="Empty for JSON")
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    columns = serializers.DictField(
        child=serializers.CharField(allow_null=True), help_text="The heading found for each"
    )


class Imports(ProjectView):
    @starts_job(ImportSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Import files, all or nothing."""
        form = self.valid(ImportSerializer)
        files = {part: file for part in PARTS if (file := _given_file(form, part))}
        columns: dict[str, dict[str, str]] = {}
        for part, name in product(TEXT_PARTS, HEADINGS):
            if heading := form.get(f"{part}_{name}_column"):
                columns.setdefault(part, {})[name] = heading
        order = order_import(self.project, form["split"], files, form["dry_run"], columns)
        return accepted(self, order)


class ImportPreview(ProjectView):
    serializer_class = TablePreviewSerializer

    @extend_schema(request=FileToPreviewSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """A table's header and first rows, and which column an import would take for which."""
        if not (file := _given_file(self.valid(FileToPreviewSerializer), "file")):
            raise Refused("Give a file to look at.")
        try:
            return self.show(preview(file))
        finally:
            inputs.forget_uploads([file])


class Inbox(View):
    @extend_schema(responses={200: {"type": "array", "items": {"type": "string"}}})
    def get(self, request: Request) -> Response:
        """The files and folders that an import can name."""
        return Response(inputs.inbox_names())


def _given_file(form: dict[str, Any], part: str) -> Path | None:
    upload, name = form.get(part), form.get(f"{part}_from_inbox")
    if upload and name:
        raise Refused(f"For {part}, give an upload or a file from the inbox, not both.")
    if upload:
        return inputs.keep_upload(upload)
    return inputs.from_inbox(name) if name else None


routes = [
    path("imports/preview/", ImportPreview.as_view(), name="import-preview"),
    path("imports/", Imports.as_view(), name="imports"),
]
