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
from annotation.browsing import STATES, ItemCard, find_items, item_cards
from annotation.models import Flag, Photo, Role


def _text(source: str) -> serializers.CharField:
    return serializers.CharField(source=f"text.{source}", allow_null=True)


class FlagSerializer(serializers.ModelSerializer[Flag]):
    message = serializers.CharField(source="get_reason_display")

    class Meta:
        model = Flag
        fields = ["id", "reason", "message", "question", "answer"]


class ItemSerializer(serializers.Serializer[Any]):
    question_id = serializers.CharField(source="text.question_id")
    image_id = serializers.CharField(source="text.image_id")
    split = serializers.CharField()
    type = _text("type")
    photo = serializers.SerializerMethodField(help_text="Its address")
    source_question = _text("source_question")
    source_answer = _text("source_answer")
    silver = serializers.IntegerField(source="text.silver_id", allow_null=True)
    silver_question = _text("silver_question")
    silver_answer = _text("silver_answer")
    revision = serializers.IntegerField(source="text.revision_id", allow_null=True)
    gold_question = _text("gold_question")
    gold_answer = _text("gold_answer")
    flags = FlagSerializer(many=True)

    def get_photo(self, card: ItemCard) -> str | None:
        return card.photo and reverse("api:photo", args=[card.project.name, card.photo.pk])


class FilterSerializer(serializers.Serializer[object]):
    split = serializers.CharField(required=False, allow_blank=True)
    state = serializers.ChoiceField(list(STATES), required=False, allow_blank=True)
    search = serializers.CharField(required=False, allow_blank=True, max_length=200)


class ItemList(ProjectView):
    read_role = Role.ANNOTATOR
    serializer_class = ItemSerializer
    pagination_class = Pages

    @extend_schema(parameters=[FilterSerializer], responses=ItemSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        items = find_items(self.project, **self.valid(FilterSerializer, data=request.query_params))
        pks = self.paginate_queryset(items.values_list("pk", flat=True)) or []
        cards = item_cards(self.project, pks)
        return self.get_paginated_response(ItemSerializer(cards, many=True).data)


class ItemDetail(ProjectView):
    read_role = Role.ANNOTATOR
    serializer_class = ItemSerializer

    def get(self, request: Request, project: str, question_id: str) -> Response:
        item = get_object_or_404(self.project.items, question_id=question_id)
        return self.show(item_cards(self.project, [item.pk])[0])


class PhotoFile(Download, ProjectView):
    read_role = Role.ANNOTATOR

    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, project: str, pk: int) -> FileResponse:
        photo = get_object_or_404(Photo.objects, project=self.project, pk=pk)
        # A replaced photo gets a new address, so a browser may keep this one.
        headers = {"Cache-Control": "private, max-age=86400, immutable"}
        return FileResponse(photo.path.open("rb"), headers=headers)
