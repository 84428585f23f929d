from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView
from annotation.api.jobs import accepted, starts_job
from annotation.translations import order_translation


class TranslateSerializer(serializers.Serializer[object]):
    split = serializers.CharField(required=False, allow_blank=True, help_text="Default: all")
    model = serializers.CharField(
        required=False, allow_blank=True, max_length=250, help_text="Default: the project's"
    )
    prefix = serializers.CharField(
        required=False, allow_blank=True, max_length=200, trim_whitespace=False
    )
    again = serializers.BooleanField(
        default=False, help_text="Also replace unvalidated silver that has another origin"
    )


class Translations(ProjectView):
    @starts_job(TranslateSerializer)
    def post(self, request: Request, **path: str) -> Response:
        return accepted(self, order_translation(self.project, **self.valid(TranslateSerializer)))


routes = [path("translations/", Translations.as_view(), name="translations")]
