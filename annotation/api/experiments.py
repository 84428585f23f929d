from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import analyses, asking, results, retraining
from annotation.api.base import Download, ProjectView, attachment
from annotation.api.jobs import accepted, starts_job
from annotation.evaluation import experiments, grids, model_card
from annotation.evaluation.curves import Curves
from annotation.evaluation.origins import set_origin
from annotation.evaluation.recipes import RECIPES, parse_settings
from annotation.formats.release import zipped
from annotation.jobs.chain import kept_path
from annotation.models import FeatureSet, Job, Role, Run


class RunSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = [
            *("id", "release", "job", "recipe", "overrides", "continues", "english", "seed"),
            *("blind", "train_splits", "valid_split", "feature_origin", "metrics", "created_at"),
        ]


class SettingsField(serializers.DictField):
    def to_internal_value(self, data: Any) -> dict[Any, Any]:
        lines = isinstance(data, str)
        return super().to_internal_value(parse_settings(data.splitlines()) if lines else data)


class TrainSerializer(serializers.Serializer[object]):
    train = serializers.ListField(child=serializers.CharField(), allow_empty=False)
    valid = serializers.CharField(
        required=False, allow_blank=True, help_text="Default: a tenth of the training photos"
    )
    recipe = serializers.ChoiceField(
        list(RECIPES), required=False, help_text="Default: the continued run's, or small"
    )
    settings = SettingsField(required=False, help_text="An object, or lines of NAME=VALUE")
    continues = serializers.IntegerField(required=False, allow_null=True, help_text="A run")
    features = serializers.CharField(required=False, help_text="Default: the commonest origin")
    release = serializers.IntegerField(
        required=False, allow_null=True, help_text="Default: the data as it stands"
    )
    blind = serializers.BooleanField(default=False)
    seed = serializers.IntegerField(default=0)
    results = serializers.CharField(required=False, help_text="Then fill this split's table")


class CurvesSerializer(serializers.Serializer[object]):
    steps = serializers.IntegerField()
    losses = serializers.JSONField(help_text="[step, mean loss since the last point]")
    epochs = serializers.JSONField()


class FeatureSetSerializer(serializers.ModelSerializer[FeatureSet]):
    origin = serializers.CharField(max_length=200)

    class Meta:
        model = FeatureSet
        read_only_fields = ["id", "name", "photos", "dimensions", "sha256"]
        fields = [*read_only_fields, "origin"]


class GridSerializer(serializers.Serializer[object]):
    model = serializers.CharField(required=False, allow_blank=True, max_length=250)
    every_photo = serializers.BooleanField(default=False, help_text="Also those with features")


class RunView(ProjectView):
    read_role = Role.REVIEWER
    serializer_class = RunSerializer
    queryset = Run.objects.none()

    def get_queryset(self) -> QuerySet[Run]:
        return Run.objects.filter(release__project=self.project)


class Runs(RunView, generics.ListAPIView[Run]):
    """The trained models, the newest first."""

    @starts_job(TrainSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Train LXMERT on a release."""
        form = self.valid(TrainSerializer)
        return accepted(self, experiments.order_training(self.project, **form))


class RunZip(Download, RunView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, **path: str) -> HttpResponseBase:
        """A folder that transformers loads, with a model card."""
        run = self.get_object()
        files = zipped(run.folder / name for name in model_card.FILES)
        return attachment(files, "application/zip", f"{self.project.name}-run-{run.pk}.zip")


class JobCurves(ProjectView):
    read_role = Role.REVIEWER
    serializer_class = CurvesSerializer

    def get(self, request: Request, project: str, pk: int) -> Response:
        """Of a training job, as far as it has come."""
        job = generics.get_object_or_404(self.project.jobs, pk=pk, kind=Job.Kind.TRAIN)
        run = Run.objects.filter(job=job).first()
        return self.show(Curves.read(run.folder if run else kept_path(job.pk)))


class FeatureSets(ProjectView, generics.ListAPIView[FeatureSet]):
    """The sets of region features."""

    read_role = Role.REVIEWER
    serializer_class = FeatureSetSerializer
    queryset = FeatureSet.objects.none()

    def get_queryset(self) -> QuerySet[FeatureSet]:
        return self.project.feature_sets.all()

    @starts_job(GridSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Extract a grid for the photos that have no features."""
        return accepted(self, grids.order_grid(self.project, **self.valid(GridSerializer)))


class FeatureOrigin(ProjectView):
    serializer_class = FeatureSetSerializer

    def put(self, request: Request, project: str, pk: int) -> Response:
        """Say what made a set, until a run is trained with it."""
        return self.show(set_origin(self.project, pk, **self.valid(FeatureSetSerializer)))


routes = [
    path("runs/", Runs.as_view(), name="runs"),
    path("runs/<int:pk>/zip/", RunZip.as_view(), name="run-zip"),
    path("jobs/<int:pk>/curves/", JobCurves.as_view(), name="curves"),
    path("features/", FeatureSets.as_view(), name="features"),
    path("features/<int:pk>/", FeatureOrigin.as_view(), name="feature-origin"),
    *retraining.routes,
    *results.routes,
    *analyses.routes,
    *asking.routes,
]
