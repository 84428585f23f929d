from django.db.models import QuerySet
from django.urls import path
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import experiments
from annotation.api.base import ProjectView
from annotation.api.jobs import accepted, starts_job
from annotation.importing.inputs import keep_upload
from annotation.models import Role, Run, Score
from annotation.recipes import RECIPES


class RunSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = [
            *("id", "release", "job", "recipe", "seed", "blind", "train_splits", "valid_split"),
            *("feature_origins", "metrics", "created_at"),
        ]


class TrainSerializer(serializers.Serializer[object]):
    train = serializers.ListField(child=serializers.CharField(), allow_empty=False)
    valid = serializers.CharField(
        required=False, allow_blank=True, help_text="Default: a tenth of the training photos"
    )
    recipe = serializers.ChoiceField(list(RECIPES), default=experiments.DEFAULT_RECIPE)
    release = serializers.IntegerField(
        required=False, allow_null=True, help_text="Default: the data as it stands"
    )
    blind = serializers.BooleanField(default=False)
    seed = serializers.IntegerField(default=0)


class ScoreSerializer(serializers.ModelSerializer[Score]):
    accuracy = serializers.FloatField()
    interval = serializers.ListField(child=serializers.FloatField())

    class Meta:
        model = Score
        exclude = ["low", "high"]


class EvaluateSerializer(serializers.Serializer[object]):
    split = serializers.CharField()
    run = serializers.IntegerField(required=False, allow_null=True)
    predictions = serializers.FileField(required=False, allow_empty_file=True)
    baseline = serializers.ChoiceField(experiments.BASELINES, required=False)
    against = serializers.ChoiceField(
        Score.Against.choices, required=False, help_text="Default: the best that the split has"
    )
    inflect = serializers.BooleanField(default=False, help_text="Make the answers agree first")


class Runs(ProjectView, generics.ListAPIView[Run]):
    read_role = Role.REVIEWER
    serializer_class = RunSerializer
    queryset = Run.objects.none()

    def get_queryset(self) -> QuerySet[Run]:
        return Run.objects.filter(release__project=self.project)

    @starts_job(TrainSerializer)
    def post(self, request: Request, **path: str) -> Response:
        form = self.valid(TrainSerializer)
        return accepted(self, experiments.order_training(self.project, **form))


class Scores(ProjectView, generics.ListAPIView[Score]):
    read_role = Role.REVIEWER
    serializer_class = ScoreSerializer
    queryset = Score.objects.none()

    def get_queryset(self) -> QuerySet[Score]:
        return Score.objects.filter(release__project=self.project)

    @starts_job(EvaluateSerializer)
    def post(self, request: Request, **path: str) -> Response:
        form = self.valid(EvaluateSerializer)
        if "predictions" in form:
            form["predictions"] = keep_upload(form["predictions"])
        return accepted(self, experiments.order_evaluation(self.project, **form))


routes = [
    path("runs/", Runs.as_view(), name="runs"),
    path("scores/", Scores.as_view(), name="scores"),
]
