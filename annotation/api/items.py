from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, Pages, ProjectView
from annotation.api.checks import FindingSerializer
from annotation.api.offers import OfferSerializer
from annotation.models import Notice, Photo, Revision, Role, State
from annotation.review.browsing import FLAGS, find_items
from annotation.review.cards import Card, item_cards, open_item


def _text(source: str) -> serializers.CharField:
    return serializers.CharField(source=f"text.{source}", allow_null=True)


def _filter(help_text: str) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=200, help_text=help_text
    )


class NoticeSerializer(serializers.ModelSerializer[Notice]):
    reason = serializers.CharField()
    message = serializers.CharField(source="get_reason_display")

    class Meta:
        model = Notice
        fields = ["id", "reason", "message", "question", "answer"]


class RevisionSerializer(serializers.ModelSerializer[Revision]):
    author = serializers.CharField(source="author.username", allow_null=True)

    class Meta:
        model = Revision
        fields = [
            *("id", "author", "verdict", "question", "answer", "canonical", "reason", "comment"),
            *("route", "state", "undone_by", "created_at"),
        ]


class BoxSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    left = serializers.FloatField()
    top = serializers.FloatField()
    right = serializers.FloatField()
    bottom = serializers.FloatField()


class ItemSerializer(serializers.Serializer[Any]):
    question_id = serializers.CharField(source="text.question_id")
    image_id = serializers.CharField(source="text.image_id")
    split = serializers.CharField()
    type = _text("type")
    state = serializers.ChoiceField(State.choices, source="text.state")
    photo = serializers.SerializerMethodField(help_text="Its address")
    source_question = _text("source_question")
    source_answer = _text("source_answer")
    silver = serializers.IntegerField(source="text.silver_id", allow_null=True)
    silver_question = _text("silver_question")
    silver_answer = _text("silver_answer")
    normalised_question = serializers.CharField(help_text="The silver under the rules")
    normalised_answer = serializers.CharField()
    revision = serializers.IntegerField(source="text.revision_id", allow_null=True)
    revised_question = _text("revised_question")
    revised_answer = _text("revised_answer")
    notices = NoticeSerializer(many=True)

    def get_photo(self, card: Card) -> str | None:
        return reverse("api:photo", args=[card.project.name, card.photo.pk]) if card.photo else None


class PrefillSerializer(serializers.Serializer[Any]):
    question = serializers.CharField()
    answer = serializers.CharField()
    reason = serializers.CharField(help_text="Why the answer is not the stored one, if it is not")
    noun = serializers.CharField(help_text="The words that the answer was changed to agree with")
    inflects = serializers.BooleanField()
    uninflected = serializers.CharField(source="label")
    forms = serializers.ListField(child=serializers.CharField(), help_text="The answer's")


class BoxedItemSerializer(ItemSerializer):
    prefill = PrefillSerializer(help_text="The text to start from")
    boxes = BoxSerializer(many=True)
    findings = FindingSerializer(many=True)
    offers = OfferSerializer(many=True)


class ItemHistorySerializer(BoxedItemSerializer):
    history = RevisionSerializer(many=True)


class FilterSerializer(serializers.Serializer[object]):
    search = _filter("Words in either language, a question id or an image id")
    split = _filter("A split's name")
    state = serializers.ChoiceField(State.choices, required=False, allow_blank=True)
    answer = _filter("A whole answer, in either language")
    type = _filter("GQA's structural type")
    person = _filter("The username of someone who saved it")
    check = _filter("The id of a check that warned of it")
    flag = serializers.ChoiceField(list(FLAGS), required=False, allow_blank=True)
    sample = serializers.IntegerField(
        required=False, allow_null=True, max_value=2**63 - 1, min_value=1
    )


class ItemList(ProjectView):
    read_role = Role.ANNOTATOR
    serializer_class = ItemSerializer
    pagination_class = Pages

    @extend_schema(parameters=[FilterSerializer], responses=ItemSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """The items that pass every filter."""
        found: Any = find_items(
            self.project, self.user, **self.valid(FilterSerializer, data=request.query_params)
        )
        pks = list(map(int, self.paginate_queryset(found) or []))
        cards = item_cards(self.project, pks, self.user)
        return self.get_paginated_response(ItemSerializer(cards, many=True).data)


class ItemDetail(ProjectView):
    read_role = Role.ANNOTATOR
    serializer_class = ItemHistorySerializer

    def get(self, request: Request, project: str, question_id: str) -> Response:
        """An item, with its warnings, offers and history."""
        return self.show(open_item(self.item(question_id), self.user))


class PhotoFile(Download, ProjectView):
    read_role = Role.ANNOTATOR

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, project: str, pk: int) -> FileResponse:
        """The file behind an item's `photo`."""
        photo = get_object_or_404(Photo.objects, project=self.project, pk=pk)
        # A replaced photo gets a new address, so a browser may keep this one.
        headers = {"Cache-Control": "private, max-age=86400, immutable"}
        return FileResponse(photo.path.open("rb"), headers=headers)
