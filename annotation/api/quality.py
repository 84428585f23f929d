from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView
from annotation.api.samples import EstimateSerializer, SampleSerializer
from annotation.measures.quality import quality_reports
from annotation.models import Role
from annotation.models.samples import Audit
from annotation.samples.audits import draw_audit


class AuditSerializer(serializers.ModelSerializer[Audit]):
    size = serializers.IntegerField(
        allow_null=True, default=None, help_text="Default: 500, or what smaller splits allow"
    )
    seed = serializers.IntegerField(default=0)
    samples = SampleSerializer(many=True, read_only=True)

    class Meta:
        model = Audit
        fields = ["id", "size", "seed", "samples"]


class ClosenessSerializer(serializers.Serializer[object]):
    items = serializers.IntegerField()
    bleu = EstimateSerializer()
    chrf = EstimateSerializer()
    unchanged = EstimateSerializer(help_text="The share of questions, from 0 to 1")


class QualitySerializer(serializers.Serializer[object]):
    sample = serializers.CharField()
    title = serializers.CharField()
    size = serializers.IntegerField(help_text="The items scored, and those left out")
    complete = serializers.BooleanField(help_text="If not, the figures are provisional")
    scored_by_split = serializers.DictField(child=serializers.IntegerField())
    left_out = serializers.DictField(child=serializers.IntegerField(), help_text="By reason")
    overall = ClosenessSerializer(allow_null=True)
    by_type = serializers.DictField(child=ClosenessSerializer())
    signatures = serializers.DictField(child=serializers.CharField())
    paper_bleu = serializers.FloatField()


class WhichSampleSerializer(serializers.Serializer[object]):
    sample = serializers.CharField(
        default=None, help_text="Such as audit-1, sample-2 or gold-testdev. Default: all"
    )


class Audits(ProjectView):
    serializer_class = AuditSerializer

    @extend_schema(responses={201: AuditSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Draw random items for the review queue, half from training and half from test."""
        audit = draw_audit(self.project, **self.valid(AuditSerializer))
        return self.show(audit, status.HTTP_201_CREATED)


class Quality(ProjectView):
    read_role = Role.REVIEWER

    @extend_schema(parameters=[WhichSampleSerializer], responses=QualitySerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """The machine questions against their corrections, for each random sample."""
        key = self.valid(WhichSampleSerializer, data=request.query_params)["sample"]
        return Response(QualitySerializer(quality_reports(self.project, key), many=True).data)
