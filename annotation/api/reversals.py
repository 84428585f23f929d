from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.administration.accounts import get_user
from annotation.api.base import ProjectView
from annotation.models import Reversal, Role
from annotation.review import reversals


class UndoSaveSerializer(serializers.Serializer[object]):
    save_id = serializers.UUIDField()


class RevertItemSerializer(serializers.Serializer[object]):
    question_id = serializers.CharField(trim_whitespace=False)
    up_to = serializers.IntegerField(help_text="The item's `revision` when it was loaded")


class RevertPersonSerializer(serializers.Serializer[object]):
    person = serializers.CharField()
    since = serializers.DateTimeField(help_text="UTC, unless it names a zone")


class UndoneSerializer(serializers.Serializer[Any]):
    reversal = serializers.IntegerField(allow_null=True)
    revisions = serializers.IntegerField()


class ReversalView(ProjectView):
    write_role = Role.REVIEWER
    serializer_class = UndoneSerializer

    def undone(self, reversal: Reversal | None) -> Response:
        count = reversal.revisions.count() if reversal else 0
        return self.show({"reversal": reversal and reversal.pk, "revisions": count})


class UndoSave(ReversalView):
    write_role = Role.ANNOTATOR

    @extend_schema(request=UndoSaveSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Undo one of the caller's own saves."""
        form = self.valid(UndoSaveSerializer)
        return self.undone(reversals.undo_own_save(self.project, self.user, **form))


class RevertItem(ReversalView):
    @extend_schema(request=RevertItemSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Take an item back to its machine text."""
        form = self.valid(RevertItemSerializer)
        item = self.item(form["question_id"])
        return self.undone(reversals.revert_item(item, self.user, form["up_to"]))


class RevertPerson(ReversalView):
    @extend_schema(request=RevertPersonSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Undo all of one person's work since a time."""
        form = self.valid(RevertPersonSerializer)
        person = get_user(form["person"])
        return self.undone(reversals.revert_person(self.project, self.user, person, form["since"]))


class BringBack(ReversalView):
    def delete(self, request: Request, project: str, pk: int) -> Response:
        """Bring back the revisions that a reversal undid."""
        reversals.bring_back(get_object_or_404(self.project.reversals, pk=pk))
        return Response(status=status.HTTP_204_NO_CONTENT)
