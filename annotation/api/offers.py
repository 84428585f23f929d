from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView
from annotation.api.checks import DraftSerializer
from annotation.corrections.offers import offers_in_hand
from annotation.models import Role


class HandSerializer(serializers.Serializer[object]):
    items = serializers.ListField(child=DraftSerializer(), max_length=200)


class OfferSerializer(serializers.Serializer[Any]):
    field = serializers.CharField(help_text="`question` or `answer`")
    text = serializers.CharField(help_text="The whole new text of the field")
    old = serializers.CharField(help_text="From the first changed word to the last")
    new = serializers.CharField()


class OffersSerializer(serializers.Serializer[Any]):
    offers = serializers.DictField(child=OfferSerializer(many=True), help_text="By question id")


class Offers(ProjectView):
    write_role = Role.ANNOTATOR
    serializer_class = OffersSerializer

    @extend_schema(request=HandSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Earlier corrections that fit these items, given the machine text on show."""
        items = self.valid(HandSerializer)["items"]
        hand = {item["question_id"]: (item["question"], item["answer"]) for item in items}
        return self.show({"offers": offers_in_hand(self.project, hand)})
