from django.urls import path
from rest_framework import serializers
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView
from annotation.api.jobs import accepted, starts_job
from annotation.evaluation.experiments import order_retraining
from annotation.evaluation.news import MOST_ITEMS, news_since
from annotation.models import Role, Run


class NewsSerializer(serializers.Serializer[object]):
    changes = serializers.IntegerField(help_text="The sum of the next five")
    items = serializers.IntegerField(help_text="Changed by a save, or by undoing one")
    rules = serializers.IntegerField()
    fixes = serializers.IntegerField()
    imports = serializers.IntegerField(help_text="And translations, made or undone")
    features = serializers.IntegerField(help_text="New sets of the run's origin")
    unchecked = serializers.IntegerField(help_text=f"Saved items beyond the latest {MOST_ITEMS}")


class OneRunView(ProjectView):
    read_role = Role.REVIEWER

    def run(self, pk: int) -> Run:
        return get_object_or_404(Run, release__project=self.project, pk=pk)


class RunChanges(OneRunView):
    serializer_class = NewsSerializer

    def get(self, request: Request, project: str, pk: int) -> Response:
        """The changes since its release that reach its training."""
        return self.show(news_since(self.run(pk)))


class Retrain(OneRunView):
    @starts_job(None)
    def post(self, request: Request, project: str, pk: int) -> Response:
        """Train with its recipe, splits and seed, on a release of the data as it stands."""
        return accepted(self, order_retraining(self.run(pk)))


routes = [
    path("runs/<int:pk>/changes/", RunChanges.as_view(), name="run-changes"),
    path("runs/<int:pk>/retrain/", Retrain.as_view(), name="run-retrain"),
]
