from typing import Any

from django.db.models import QuerySet
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView
from annotation.evaluation import analyses
from annotation.evaluation.results import get_score
from annotation.evaluation.sightings import reveal
from annotation.models import Role
from annotation.models.analyses import Analysis, Mistake


class AnalysisSerializer(serializers.ModelSerializer[Analysis]):
    class Meta:
        model = Analysis
        fields = ["id", "score", "seed", "size", "classes", "created_at"]


class AnalysisReportSerializer(AnalysisSerializer):
    shares = serializers.SerializerMethodField()
    confusions = serializers.SerializerMethodField()

    class Meta(AnalysisSerializer.Meta):
        fields = [*AnalysisSerializer.Meta.fields, "shares", "confusions"]

    def get_shares(self, analysis: Analysis) -> list[dict[str, Any]]:
        return [each._asdict() for each in analyses.shares(analysis)]

    def get_confusions(self, analysis: Analysis) -> list[dict[str, Any]]:
        return [each._asdict() for each in analyses.confusions(analysis.score)]


class DrawAnalysisSerializer(serializers.Serializer[object]):
    score = serializers.IntegerField()
    seed = serializers.IntegerField(default=0)


class ClassesSerializer(serializers.Serializer[object]):
    classes = serializers.ListField(child=serializers.CharField(allow_blank=True, max_length=60))


class ClassingSerializer(serializers.Serializer[object]):
    question_id = serializers.CharField()
    key = serializers.IntegerField(allow_null=True, help_text="Null takes the class away")


class MistakeSerializer(serializers.ModelSerializer[Mistake]):
    image_id = serializers.CharField(source="card.text.image_id")
    source_question = serializers.CharField(source="card.text.source_question", allow_null=True)
    source_answer = serializers.CharField(source="card.text.source_answer", allow_null=True)
    photo = serializers.SerializerMethodField()

    class Meta:
        model = Mistake
        exclude = ["id", "analysis", "author"]

    def get_photo(self, mistake: Any) -> str | None:
        photo = mistake.card.photo
        return photo and reverse("api:photo", args=[mistake.card.project.name, photo.pk])


class AnalysisView(ProjectView):
    read_role = Role.REVIEWER
    serializer_class: type[serializers.BaseSerializer[Any]] = AnalysisSerializer
    queryset = Analysis.objects.none()

    def get_queryset(self) -> QuerySet[Analysis]:
        return Analysis.objects.filter(score__release__project=self.project)


class Analyses(AnalysisView, generics.ListAPIView[Analysis]):
    """The error analyses."""

    write_role = Role.REVIEWER

    @extend_schema(request=DrawAnalysisSerializer, responses={201: AnalysisSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Draw an error analysis of a score."""
        form = self.valid(DrawAnalysisSerializer)
        drawn = analyses.draw_analysis(get_score(self.project, form["score"]), form["seed"])
        return self.show(drawn, status.HTTP_201_CREATED)


class AnalysisDetail(AnalysisView, generics.RetrieveAPIView[Analysis]):
    """An error analysis, with the share of each class."""

    write_role = Role.REVIEWER
    serializer_class = AnalysisReportSerializer

    @extend_schema(request=ClassesSerializer)
    def put(self, request: Request, **path: str) -> Response:
        """Set the names of its classes."""
        names = self.valid(ClassesSerializer)["classes"]
        return self.show(analyses.set_classes(self.get_object(), names))


class Mistakes(AnalysisView):
    write_role = Role.REVIEWER

    @extend_schema(responses=MistakeSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """It records that you saw them, and leaves out the test items that you are reviewing."""
        mistakes = list(self.get_object().mistakes.all())
        cards = reveal(self.project, (each.question_id for each in mistakes), self.user)
        for mistake in mistakes:
            mistake.card = cards.get(mistake.question_id)
        return Response(MistakeSerializer([each for each in mistakes if each.card], many=True).data)

    @extend_schema(request=ClassingSerializer, responses={204: None})
    def post(self, request: Request, **path: str) -> Response:
        """Class a wrong answer."""
        form = self.valid(ClassingSerializer)
        analyses.class_mistake(self.get_object(), **form, author=self.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


routes = [
    path("analyses/", Analyses.as_view(), name="analyses"),
    path("analyses/<int:pk>/", AnalysisDetail.as_view(), name="analysis"),
    path("analyses/<int:pk>/mistakes/", Mistakes.as_view(), name="mistakes"),
]
