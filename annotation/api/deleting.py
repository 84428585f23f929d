from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.administration import deleting
from annotation.administration.losses import LABELS, losses_of
from annotation.administration.projects import get_split
from annotation.api.base import ProjectView
from annotation.jobs.lifecycle import send
from annotation.models import Project, Split


class ConfirmSerializer(serializers.Serializer[object]):
    confirm = serializers.CharField(help_text="The name of what is to be deleted")


class LossesSerializer(serializers.Serializer[object]):
    lost = serializers.DictField(child=serializers.IntegerField(), help_text=", ".join(LABELS))


class Deletion(ProjectView):
    serializer_class = LossesSerializer

    def doomed(self) -> Project | Split:
        name = self.kwargs.get("split")
        return self.project if name is None else get_split(self.project, name)

    def get(self, request: Request, **path: str) -> Response:
        """What deleting it would lose."""
        return self.show({"lost": losses_of(self.doomed())})

    @extend_schema(request=ConfirmSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Delete it for good. A split's photos stay, and so do the releases that hold it."""
        confirmation = self.valid(ConfirmSerializer)["confirm"]
        lost = losses_of(doomed := self.doomed())
        send(deleting.delete(doomed, confirmation, self.user))
        return self.show({"lost": lost})


routes = [
    path("deletion/", Deletion.as_view(), name="project-deletion"),
    path("splits/<str:split>/deletion/", Deletion.as_view(), name="split-deletion"),
]
