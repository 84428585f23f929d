from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.answers import rules
from annotation.answers.rule_sheets import export_rules, import_rules
from annotation.answers.safe_rules import accept_safe
from annotation.api.base import Download, Pages, ProjectView, attachment
from annotation.formats.tables import MEDIA_TYPES
from annotation.importing.inputs import forget_uploads, keep_upload
from annotation.language.senses import WAYS
from annotation.models import AnswerRule, Role, RuleChange


class SenseSerializer(serializers.Serializer[Any]):
    by = serializers.ChoiceField(list(WAYS.items()))
    values = serializers.ListField(child=serializers.CharField(allow_blank=True), default=list)
    canonical = serializers.CharField()


class RuleDraftSerializer(serializers.Serializer[object]):
    english = serializers.CharField(trim_whitespace=False, allow_blank=True, max_length=1000)
    canonical = serializers.CharField(
        allow_blank=True, default="", help_text="For what no sense covers; empty leaves it as it is"
    )
    senses = SenseSerializer(many=True, default=list)


class SetRuleSerializer(RuleDraftSerializer):
    save_id = serializers.UUIDField(required=False, help_text="Makes a repeat harmless")
    base_rule = serializers.IntegerField(
        allow_null=True, default=None, help_text="The id of the rule that this one replaces"
    )


class AnswerRuleSerializer(serializers.ModelSerializer[AnswerRule]):
    senses = SenseSerializer(many=True)
    author = serializers.CharField(source="change.author.username", allow_null=True)
    summary = serializers.CharField(source="rule")

    class Meta:
        model = AnswerRule
        fields = ["id", "english", "canonical", "senses", "summary", "change", "author"]


class RuleConflictSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    current = AnswerRuleSerializer()


class RuleChangeSerializer(serializers.ModelSerializer[RuleChange]):
    kind = serializers.CharField()
    author = serializers.CharField(source="author.username", allow_null=True)
    rules = AnswerRuleSerializer(many=True)

    class Meta:
        model = RuleChange
        fields = ["id", "kind", "author", "created_at", "undone_at", "rules"]


class UndoneChangeSerializer(serializers.Serializer[object]):
    undone = serializers.BooleanField(help_text="False brings the change back")


class UndoRuleSerializer(serializers.Serializer[object]):
    save_id = serializers.UUIDField()


class AcceptedSerializer(serializers.Serializer[Any]):
    change = serializers.IntegerField(allow_null=True)
    rules = serializers.IntegerField()
    before = serializers.IntegerField(help_text="Answer types")
    after = serializers.IntegerField()


class SheetSerializer(serializers.Serializer[object]):
    file = serializers.FileField(allow_empty_file=True, help_text="XLSX, CSV or TSV")


class ImportedRulesSerializer(serializers.Serializer[Any]):
    change = serializers.IntegerField(allow_null=True)
    added = serializers.IntegerField()
    replaced = serializers.IntegerField()
    unchanged = serializers.IntegerField()


class RuleView(ProjectView):
    read_role = write_role = Role.REVIEWER


class Rules(RuleView):
    serializer_class = AnswerRuleSerializer

    @extend_schema(responses=AnswerRuleSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """The rules that hold."""
        live = rules.with_authors(rules.live_rules(self.project).values())
        return Response(AnswerRuleSerializer(live, many=True).data)

    @extend_schema(
        request=SetRuleSerializer,
        responses={201: AnswerRuleSerializer, 409: RuleConflictSerializer},
    )
    def post(self, request: Request, **path: str) -> Response:
        """Give an English answer its canonical form, or one for each sense."""
        form = self.valid(SetRuleSerializer)
        rule = rules.checked_rule(self.project, form.pop("canonical"), form.pop("senses"))
        try:
            stored = rules.set_rule(self.project, self.user, rule=rule, **form)
        except rules.StaleRule as stale:
            conflict = {"detail": "Someone set this rule meanwhile.", "current": stale.current}
            return Response(RuleConflictSerializer(conflict).data, status.HTTP_409_CONFLICT)
        return self.show(stored, status.HTTP_201_CREATED)


class UndoRule(RuleView):
    @extend_schema(request=UndoRuleSerializer, responses={204: None})
    def post(self, request: Request, **path: str) -> Response:
        """Undo one of the caller's own saves."""
        own = self.project.rule_changes.filter(author=self.user, **self.valid(UndoRuleSerializer))
        rules.set_undone(self.project, self.user, own)
        return Response(status=status.HTTP_204_NO_CONTENT)


class SafeRules(RuleView):
    serializer_class = AcceptedSerializer

    @extend_schema(request=None)
    def post(self, request: Request, **path: str) -> Response:
        """Accept what needs no judgement: case, punctuation, articles and adjectives' endings."""
        return self.show(accept_safe(self.project, self.user))


class RuleImport(RuleView):
    serializer_class = ImportedRulesSerializer

    @extend_schema(request=SheetSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Read answer rules from a sheet, as one change."""
        file = keep_upload(self.valid(SheetSerializer)["file"])
        try:
            return self.show(import_rules(self.project, self.user, file))
        finally:
            forget_uploads([file])


class RuleSheet(Download, RuleView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, project: str, kind: str) -> HttpResponseBase:
        """The answer rules, as XLSX or CSV."""
        if kind not in MEDIA_TYPES:
            raise Http404("Rules come as xlsx or csv.")
        content = export_rules(self.project, kind)
        return attachment(content, MEDIA_TYPES[kind], f"{project}-rules.{kind}")


class RuleChanges(RuleView, generics.ListAPIView[RuleChange]):
    """The changes to the answer rules."""

    serializer_class = RuleChangeSerializer
    pagination_class = Pages
    queryset = RuleChange.objects.none()

    def get_queryset(self) -> QuerySet[RuleChange]:
        return self.project.rule_changes.select_related("author").prefetch_related("rules")


class RuleChangeDetail(RuleView):
    serializer_class = RuleChangeSerializer

    @extend_schema(request=UndoneChangeSerializer)
    def patch(self, request: Request, project: str, pk: int) -> Response:
        """Undo a change, or bring it back."""
        get_object_or_404(change := self.project.rule_changes.filter(pk=pk))
        rules.set_undone(self.project, self.user, change, **self.valid(UndoneChangeSerializer))
        return self.show(change.get())
