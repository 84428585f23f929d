from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.administration.projects import get_split
from annotation.api.base import ProjectView
from annotation.measures.reliability import project_agreement
from annotation.models import Role, Sample
from annotation.samples import sampling


class SampleSerializer(serializers.ModelSerializer[Sample]):
    split = serializers.CharField(source="split.name", read_only=True)
    question_ids = serializers.SerializerMethodField()

    class Meta:
        model = Sample
        fields = ["id", "split", "size", "seed", "overlap", "is_open", "balance", "question_ids"]
        read_only_fields = ["size", "seed", "overlap", "balance"]

    def get_question_ids(self, sample: Sample) -> list[str]:
        return sampling.sample_question_ids(sample)


class DrawSerializer(serializers.Serializer[object]):
    split = serializers.CharField()
    size = serializers.IntegerField(
        allow_null=True, default=None, help_text="Default: 3000, or all of a smaller split"
    )
    seed = serializers.IntegerField(default=0)
    overlap = serializers.FloatField(default=sampling.DEFAULT_OVERLAP)


class EstimateSerializer(serializers.Serializer[Any]):
    value = serializers.FloatField()
    low = serializers.FloatField()
    high = serializers.FloatField()


class AgreementSerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField()
    needed_change_alpha = EstimateSerializer(allow_null=True)
    answer_alpha = EstimateSerializer(allow_null=True)
    question_chrf = EstimateSerializer(allow_null=True)


class SampleView(ProjectView):
    read_role = Role.REVIEWER
    serializer_class = SampleSerializer
    queryset = Sample.objects.none()

    def get_queryset(self) -> QuerySet[Sample]:
        return Sample.objects.filter(split__project=self.project).select_related("split")


class SampleList(SampleView, generics.ListAPIView[Sample]):
    """The samples, with their question ids."""

    @extend_schema(request=DrawSerializer, responses={201: SampleSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Draw a balanced random sample for the review queue."""
        form = self.valid(DrawSerializer)
        sample = sampling.draw_sample(get_split(self.project, form.pop("split")), **form)
        return self.show(sample, status.HTTP_201_CREATED)


class SampleDetail(SampleView):
    def patch(self, request: Request, **path: str) -> Response:
        """Close a sample, or open it again."""
        sample = self.get_object()
        is_open = self.valid(SampleSerializer, partial=True).get("is_open", sample.is_open)
        return self.show(sampling.set_open(sample, is_open))


class Agreement(ProjectView):
    read_role = Role.REVIEWER
    serializer_class = AgreementSerializer

    def get(self, request: Request, **path: str) -> Response:
        """How far people agree on the items that two of them judged."""
        return self.show(project_agreement(self.project))
