from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.answers.cluster_cards import cluster_cards, preview
from annotation.answers.clusters import VIEWS, all_clusters, find_clusters
from annotation.answers.collisions import accept_collision, find_collisions, label_owners
from annotation.answers.rules import checked_rule, with_authors
from annotation.api.base import Pages
from annotation.api.items import ItemSerializer
from annotation.api.rules import (
    AnswerRuleSerializer,
    RuleChangeSerializer,
    RuleDraftSerializer,
    RuleView,
)


def _exact_texts(**options: Any) -> serializers.ListField:
    child = serializers.CharField(trim_whitespace=False, allow_blank=True)
    return serializers.ListField(child=child, max_length=200, required=False, **options)


class ClusterFilterSerializer(serializers.Serializer[object]):
    view = serializers.ChoiceField(list(VIEWS), default="open")
    search = serializers.CharField(default="", allow_blank=True, max_length=200)
    english = _exact_texts(help_text="Exactly these clusters, whatever the view")


class ExampleSerializer(ItemSerializer):
    def get_fields(self) -> dict[str, Any]:
        shown = ("question_id", "photo", "source_question", "silver_question", "silver_answer")
        fields = super().get_fields()
        return {name: fields[name] for name in shown}


class FormSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    canonical = serializers.CharField(help_text="Without stray case, article or ending")
    items = serializers.IntegerField()
    examples = ExampleSerializer(many=True)


class ClusterSerializer(serializers.Serializer[Any]):
    english = serializers.CharField(source="cluster.english")
    items = serializers.IntegerField(source="cluster.size")
    forms = FormSerializer(many=True)
    labels = serializers.DictField(source="cluster.labels", child=serializers.IntegerField())
    rule = AnswerRuleSerializer(source="cluster.stored", allow_null=True)
    settled = serializers.BooleanField(source="cluster.settled")
    proposal = serializers.CharField(source="proposal.canonical")
    reason = serializers.CharField(source="proposal.reason")
    shared_with = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))


class RuleTrialSerializer(RuleDraftSerializer):
    limit = serializers.IntegerField(min_value=0, max_value=1000, default=12)


class OutcomeSerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField()
    examples = ExampleSerializer(many=True)


class RulePreviewSerializer(serializers.Serializer[Any]):
    outcomes = OutcomeSerializer(many=True, help_text="One for each sense, then one for the rest")
    types = serializers.ListField(child=serializers.CharField())


class PartySerializer(serializers.Serializer[Any]):
    english = serializers.CharField()
    items = serializers.IntegerField()
    lost_plural = serializers.BooleanField()
    shares_singular = serializers.BooleanField(help_text="Its singular has this label too")


class CollisionSerializer(serializers.Serializer[Any]):
    canonical = serializers.CharField(source="label")
    parties = PartySerializer(many=True)
    accepted = serializers.IntegerField(allow_null=True, help_text="The change that accepted it")


class AcceptCollisionSerializer(serializers.Serializer[object]):
    canonical = serializers.CharField(source="label", trim_whitespace=False, allow_blank=True)
    english = _exact_texts(help_text="Default: the answers that share it now")


class Clusters(RuleView):
    serializer_class = ClusterSerializer
    pagination_class = Pages

    @extend_schema(parameters=[ClusterFilterSerializer], responses=ClusterSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """English answers with their translated forms, the largest first."""
        form = self.valid(ClusterFilterSerializer, data=request.query_params)
        clusters = all_clusters(self.project)
        found = find_clusters(clusters, **form)
        page = list(self.paginate_queryset(found) or [])
        with_authors(cluster.stored for cluster in page if cluster.stored)
        cards = cluster_cards(self.project, page, label_owners(clusters), self.user)
        return self.get_paginated_response(ClusterSerializer(cards, many=True).data)


class Preview(RuleView):
    serializer_class = RulePreviewSerializer

    @extend_schema(request=RuleTrialSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """What a rule would move. It changes nothing."""
        form = self.valid(RuleTrialSerializer)
        rule = checked_rule(self.project, form["canonical"], form["senses"])
        outcomes, types = preview(self.project, form["english"], rule, self.user, form["limit"])
        return self.show({"outcomes": outcomes, "types": types})


class Collisions(RuleView):
    serializer_class = CollisionSerializer

    @extend_schema(responses=CollisionSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """Labels that stand for several English answers."""
        found = find_collisions(self.project, all_clusters(self.project))
        return Response(CollisionSerializer(found, many=True).data)

    @extend_schema(request=AcceptCollisionSerializer, responses=RuleChangeSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Accept a collision."""
        change = accept_collision(self.project, self.user, **self.valid(AcceptCollisionSerializer))
        return Response(RuleChangeSerializer(change).data)
