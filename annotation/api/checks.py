from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Pages, ProjectView
from annotation.api.jobs import accepted, starts_job
from annotation.formats.text import MAX_TEXT_LENGTH
from annotation.models import Role
from annotation.risk.findings import findings_while_typing
from annotation.risk.order import unvalidated_risks, with_findings
from annotation.risk.report import risk_report
from annotation.risk.scoring import order_scoring


def _spans(text: str) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text=f"The words concerned in {text}: pairs of start and end, in code points",
    )


def _typed() -> serializers.CharField:
    return serializers.CharField(
        allow_blank=True, trim_whitespace=False, max_length=MAX_TEXT_LENGTH
    )


class HitSerializer(serializers.Serializer[Any]):
    check = serializers.CharField()
    field = serializers.CharField(help_text="`question` or `answer`")
    message = serializers.CharField()


class FindingSerializer(HitSerializer):
    spans = _spans("the field")
    english_spans = _spans("the field's English")


class DraftSerializer(serializers.Serializer[Any]):
    question_id = serializers.CharField(trim_whitespace=False)
    question = _typed()
    answer = _typed()


class WarningsSerializer(serializers.Serializer[Any]):
    findings = FindingSerializer(many=True)


class RiskScopeSerializer(serializers.Serializer[Any]):
    split = serializers.CharField(allow_blank=True, default="", help_text="Default: all")


class ItemRiskSerializer(serializers.Serializer[Any]):
    question_id = serializers.CharField()
    risk = serializers.FloatField(help_text="The probability that it needs a correction")
    findings = HitSerializer(many=True)


class CheckSerializer(serializers.Serializer[Any]):
    id = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    silver = serializers.IntegerField(help_text="Hits in silver items")
    gold = serializers.IntegerField(help_text="Hits that are still in validated text")
    sampled = serializers.IntegerField(help_text="Hits in the machine text of random gold items")
    corrected = serializers.IntegerField(help_text="Of those, the items that were corrected")
    precision = serializers.FloatField(allow_null=True)


class EffortSerializer(serializers.Serializer[Any]):
    effort = serializers.FloatField(help_text="The share of items reviewed, riskiest first")
    items = serializers.IntegerField()
    corrections = serializers.FloatField(help_text="How many to expect among them")
    share = serializers.FloatField(help_text="Of all the corrections expected")
    measured = serializers.FloatField(allow_null=True, help_text="That share, cross-validated")


class RiskReportSerializer(serializers.Serializer[Any]):
    scored_at = serializers.DateTimeField(allow_null=True)
    is_behind = serializers.BooleanField(help_text="Much has changed since, or was never scored")
    items = serializers.IntegerField(help_text="Scored, and not validated then")
    learnt_from = serializers.IntegerField(help_text="Gold items")
    sampled = serializers.IntegerField(help_text="Of those, the ones chosen at random")
    corrected = serializers.IntegerField(help_text="Of those, the ones corrected")
    curve = EffortSerializer(many=True)
    checks = CheckSerializer(many=True)


class Findings(ProjectView):
    write_role = Role.ANNOTATOR
    serializer_class = WarningsSerializer

    @extend_schema(request=DraftSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Check a text for an item. Nothing is stored."""
        draft = self.valid(DraftSerializer)
        item = self.item(draft.pop("question_id"))
        return self.show({"findings": findings_while_typing(item, **draft)})


class RiskView(ProjectView):
    read_role = write_role = Role.REVIEWER

    def split(self) -> str:
        return self.valid(RiskScopeSerializer, data=self.request.query_params)["split"]


class Risks(RiskView):
    serializer_class = RiskReportSerializer

    @extend_schema(parameters=[RiskScopeSerializer])
    def get(self, request: Request, **path: str) -> Response:
        """The corrections expected for the effort, and each check's hits and precision."""
        return self.show(risk_report(self.project, self.split()))

    @starts_job(RiskScopeSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Bring the model up to date, then check and score every item."""
        split = self.valid(RiskScopeSerializer)["split"]
        return accepted(self, order_scoring(self.project, [split] if split else []))


class RiskItems(RiskView):
    serializer_class = ItemRiskSerializer
    pagination_class = Pages

    @extend_schema(parameters=[RiskScopeSerializer], responses=ItemRiskSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """The items not yet validated, riskiest first, as they were last scored."""
        page: Any = self.paginate_queryset(unvalidated_risks(self.project, self.split()))
        return self.get_paginated_response(list(with_findings(page)))


routes = [
    path("findings/", Findings.as_view(), name="findings"),
    path("risk/", Risks.as_view(), name="risk"),
    path("risk/items/", RiskItems.as_view(), name="risk-items"),
]
