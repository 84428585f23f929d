from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Pages, ProjectView
from annotation.api.glossary import Glossary
from annotation.api.offers import Offers
from annotation.corrections import fixes, reach
from annotation.language.fixes import Fix
from annotation.models import Role
from annotation.models.fixes import FixRule


class FixSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(help_text="`question` or `answer`")
    english = serializers.CharField(help_text="Words of the English question, or the whole answer")
    old = serializers.CharField(trim_whitespace=False)
    new = serializers.CharField()


class ApplySerializer(FixSerializer):
    exceptions = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        max_length=100_000,
        required=False,
        help_text="Question ids to leave alone. Default: those of the version before",
    )


class LeastSerializer(serializers.Serializer[object]):
    least = serializers.IntegerField(min_value=1, default=2, help_text="How often it was made")


class RecurringSerializer(serializers.Serializer[Any]):
    fix = FixSerializer()
    made = serializers.IntegerField()
    seen = serializers.IntegerField(help_text="The validated items that it fits")
    reach = serializers.IntegerField(help_text="The silver items that it would change")
    estimated = serializers.BooleanField(help_text="The reach was counted in a sample")
    tests_only = serializers.BooleanField()


class PreviewSerializer(serializers.Serializer[Any]):
    question_id = serializers.CharField()
    photo = serializers.IntegerField(allow_null=True, help_text="Its id, under `photos/`")
    source_question = serializers.CharField()
    source_answer = serializers.CharField()
    silver_question = serializers.CharField()
    silver_answer = serializers.CharField()
    question = serializers.CharField()
    answer = serializers.CharField()


class FixRuleSerializer(serializers.ModelSerializer[FixRule]):
    standing = serializers.CharField(help_text="`live`, `replaced` or `undone`")
    author = serializers.CharField(source="author.username", allow_null=True)
    undone_by = serializers.CharField(source="undone_by.username", allow_null=True)
    exceptions = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = FixRule
        fields = [
            *("id", *Fix._fields, "version", "exceptions", "standing"),
            *("author", "created_at", "undone_by", "undone_at"),
        ]


class FixView(ProjectView):
    read_role = write_role = Role.REVIEWER

    def listed(self, rows: list[Any]) -> Response:
        return self.get_paginated_response(self.get_serializer(rows, many=True).data)

    def page_of(self, rows: list[Any]) -> list[Any]:
        return list(self.paginate_queryset(rows) or [])


class RecurringFixes(FixView):
    serializer_class = RecurringSerializer
    pagination_class = Pages

    @extend_schema(parameters=[LeastSerializer], responses=RecurringSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """The corrections that recur, by how many silver items they would reach."""
        form = self.valid(LeastSerializer, data=request.query_params)
        return self.listed(self.page_of(reach.recurring_fixes(self.project, **form)))


class FixPreview(FixView):
    serializer_class = PreviewSerializer
    pagination_class = Pages

    @extend_schema(parameters=[FixSerializer], responses=PreviewSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """The silver items that a fix would change, each with its new text."""
        fix = fixes.checked_fix(**self.valid(FixSerializer, data=request.query_params))
        items = self.page_of(reach.reached_items(self.project, fix, reach.Scope(self.project)))
        return self.listed(reach.previews(self.project, fix, items))


class FixRules(FixView):
    serializer_class = FixRuleSerializer
    pagination_class = Pages

    @extend_schema(responses=FixRuleSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """Every version of every rule, the newest first."""
        return self.listed(self.page_of(fixes.rule_history(self.project)))

    @extend_schema(request=ApplySerializer, responses={201: FixRuleSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Apply a fix to all the silver that it fits, now and later."""
        form = self.valid(ApplySerializer)
        exceptions = form.pop("exceptions", None)
        rule = fixes.apply_fix(self.project, self.user, fixes.checked_fix(**form), exceptions)
        return self.show(rule, status.HTTP_201_CREATED)


class UndoFixRule(FixView):
    serializer_class = FixRuleSerializer

    @extend_schema(request=None)
    def post(self, request: Request, project: str, pk: int) -> Response:
        """Undo a rule. The version before it, if there is one, is live again."""
        rule = get_object_or_404(self.project.fix_rules, pk=pk)
        return self.show(fixes.undo_rule(self.project, self.user, rule.pk))


routes = [
    path("offers/", Offers.as_view(), name="offers"),
    path("fixes/recurring/", RecurringFixes.as_view(), name="recurring-fixes"),
    path("fixes/preview/", FixPreview.as_view(), name="fix-preview"),
    path("fixes/", FixRules.as_view(), name="fixes"),
    path("fixes/<int:pk>/undo/", UndoFixRule.as_view(), name="fix-undo"),
    path("glossary/", Glossary.as_view(), name="glossary"),
]
