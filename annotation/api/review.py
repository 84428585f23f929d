from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView
from annotation.api.items import ItemSerializer
from annotation.browsing import item_cards
from annotation.leases import lease_items
from annotation.models import Revision, Role, Route
from annotation.projects import get_split
from annotation.revisions import StaleSave, save_revision


class LeaseSerializer(serializers.Serializer[object]):
    size = serializers.IntegerField(min_value=0, max_value=100, default=20)
    split = serializers.CharField(required=False, allow_blank=True)
    have = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        max_length=10_000,
        default=list,
        help_text="Question ids not to send again; their leases are renewed",
    )


class QueueSerializer(serializers.Serializer[Any]):
    items = ItemSerializer(many=True)
    held_by_others = serializers.IntegerField()


class SaveSerializer(serializers.Serializer[object]):
    save_id = serializers.UUIDField(help_text="Sending the same id again stores nothing more")
    question_id = serializers.CharField(trim_whitespace=False)
    question = serializers.CharField()
    answer = serializers.CharField()
    base_revision = serializers.IntegerField(
        allow_null=True, default=None, help_text="The item's `revision` when it was loaded"
    )
    shown_silver = serializers.IntegerField(allow_null=True, default=None)
    route = serializers.ChoiceField([Route.QUEUE, Route.SEARCH], default=Route.SEARCH)
    seconds = serializers.FloatField(min_value=0, allow_null=True, default=None)
    settles = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**63 - 1),
        default=list,
        help_text="Ids of the flags that a reviewer decides with this save",
    )


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    author = serializers.CharField(source="author.username", allow_null=True)

    class Meta:
        model = Revision
        fields = ["id", "author", "question", "answer", "canonical", "route", "created_at"]


class ConflictSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    current = RevisionSerializer()


class Queue(ProjectView):
    write_role = Role.ANNOTATOR
    serializer_class = QueueSerializer

    @extend_schema(request=LeaseSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Lease the next items to review."""
        form = self.valid(LeaseSerializer)
        split = get_split(self.project, form["split"]) if form.get("split") else None
        pks, held = lease_items(self.project, self.user, form["size"], split, form["have"])
        return self.show({"items": item_cards(self.project, pks), "held_by_others": held})


class Revisions(ProjectView):
    write_role = Role.ANNOTATOR
    serializer_class = RevisionSerializer

    @extend_schema(
        request=SaveSerializer, responses={201: RevisionSerializer, 409: ConflictSerializer}
    )
    def post(self, request: Request, **path: str) -> Response:
        """Save an item's text as validated."""
        form = self.valid(SaveSerializer)
        item = get_object_or_404(self.project.items, question_id=form.pop("question_id"))
        try:
            return self.show(save_revision(item, self.user, **form), status.HTTP_201_CREATED)
        except StaleSave as stale:
            conflict = {"detail": "Someone saved this item meanwhile.", "current": stale.current}
            return Response(ConflictSerializer(conflict).data, status.HTTP_409_CONFLICT)
