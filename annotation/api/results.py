from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, ProjectView, attachment
from annotation.api.jobs import accepted, starts_job
from annotation.evaluation import experiments, results
from annotation.evaluation.sightings import note_download
from annotation.importing.inputs import keep_upload
from annotation.models import Role, Score


class ScoreSerializer(serializers.ModelSerializer[Score]):
    accuracy = serializers.FloatField()
    interval = serializers.ListField(child=serializers.FloatField())
    kind = serializers.CharField(help_text=", ".join(Score.Kind.values))
    items = serializers.CharField(help_text="The text that chose them: gold, silver or source")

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
    same_items = serializers.BooleanField(default=False, help_text="Only the results table's")


class TableQuery(serializers.Serializer[object]):
    split = serializers.CharField()
    release = serializers.IntegerField(required=False, help_text="Default: the newest with scores")


class FillTableSerializer(serializers.Serializer[object]):
    split = serializers.CharField()
    runs = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="Default: each recipe's newest"
    )
    translate_test = serializers.BooleanField(default=True)


class ComparisonQuery(serializers.Serializer[object]):
    first = serializers.IntegerField(help_text="A score")
    second = serializers.IntegerField()


class ScoreComparisonSerializer(serializers.Serializer[object]):
    items = serializers.IntegerField(help_text="That both were scored on")
    only_first = serializers.IntegerField(help_text="Right in the first alone")
    only_second = serializers.IntegerField()
    difference = serializers.FloatField(help_text="The first's accuracy less the second's")
    low = serializers.FloatField()
    high = serializers.FloatField()
    p_value = serializers.FloatField()


class Scores(ProjectView, generics.ListAPIView[Score]):
    """The scores, the newest first."""

    read_role = Role.REVIEWER
    serializer_class = ScoreSerializer
    queryset = Score.objects.none()

    def get_queryset(self) -> QuerySet[Score]:
        return Score.objects.filter(release__project=self.project)

    @starts_job(EvaluateSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Score one of: a run, a baseline, or a predictions file in a multipart form."""
        form = self.valid(EvaluateSerializer)
        if "predictions" in form:
            form["predictions"] = keep_upload(form["predictions"])
        return accepted(self, experiments.order_evaluation(self.project, **form))


class Predictions(Download, ProjectView):
    @extend_schema(responses={(200, "application/json"): OpenApiTypes.BINARY})
    def get(self, request: Request, project: str, pk: int) -> HttpResponseBase:
        """A score's answers, in GQA's submission format. It records that you saw them."""
        score = generics.get_object_or_404(Score, release__project=self.project, pk=pk)
        note_download(score, self.user)
        name = f"{project}-{score.split}-score-{pk}.json"
        return attachment(results.submission(score), "application/json", name)


class ResultsView(ProjectView):
    read_role = Role.REVIEWER

    def table(self) -> results.Table:
        query = self.valid(TableQuery, data=self.request.query_params)
        return results.results_table(self.project, **query)


class Results(ResultsView):
    @extend_schema(
        parameters=[TableQuery], responses={200: {"type": "array", "items": {"type": "object"}}}
    )
    def get(self, request: Request, **path: str) -> Response:
        """The rows of the CSV file. Only `reported_in_paper` is the paper's."""
        return Response(results.table_records(self.table()))

    @starts_job(FillTableSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Score what the results table lacks for the current release."""
        form = self.valid(FillTableSerializer)
        return accepted(self, experiments.order_table(self.project, **form))


class ResultsCsv(Download, ResultsView):
    @extend_schema(parameters=[TableQuery], responses={(200, "text/csv"): OpenApiTypes.BINARY})
    def get(self, request: Request, project: str) -> HttpResponseBase:
        """The results table, as a file."""
        table = self.table()
        name = f"{project}-{table.split}-results.csv"
        return attachment(results.table_csv(table), "text/csv; charset=utf-8", name)


class Comparison(ResultsView):
    serializer_class = ScoreComparisonSerializer

    @extend_schema(parameters=[ComparisonQuery])
    def get(self, request: Request, **path: str) -> Response:
        """Test whether two scores differ, on the items that they share."""
        query = self.valid(ComparisonQuery, data=request.query_params)
        return self.show(results.compare_scores(self.project, **query))


routes = [
    path("scores/", Scores.as_view(), name="scores"),
    path("scores/comparison/", Comparison.as_view(), name="score-comparison"),
    path("scores/<int:pk>/predictions/", Predictions.as_view(), name="predictions"),
    path("results/", Results.as_view(), name="results"),
    path("results/csv/", ResultsCsv.as_view(), name="results-csv"),
]
