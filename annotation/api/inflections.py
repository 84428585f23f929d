from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import View
from annotation.formats.text import MAX_TEXT_LENGTH
from annotation.language.inflecting import inflect
from annotation.models import Role

MOST_ITEMS = 10_000


class PairSerializer(serializers.Serializer[object]):
    question = serializers.CharField(allow_blank=True, max_length=MAX_TEXT_LENGTH)
    answer = serializers.CharField(allow_blank=True, max_length=MAX_TEXT_LENGTH)


class InflectSerializer(serializers.Serializer[object]):
    language = serializers.CharField(default="it", max_length=20)
    items = PairSerializer(many=True, max_length=MOST_ITEMS)  # type: ignore[call-arg]


class InflectedSerializer(serializers.Serializer[Any]):
    answers = serializers.ListField(child=serializers.CharField())
    nouns = serializers.ListField(child=serializers.CharField(), help_text="What each agrees with")
    forms = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        help_text="Each answer's inflections, to offer where the question does not settle it",
    )


class Inflections(View):
    write_role = Role.ANNOTATOR
    serializer_class = InflectedSerializer

    @extend_schema(request=InflectSerializer)
    def post(self, request: Request) -> Response:
        """Make answers agree with their questions."""
        form = self.valid(InflectSerializer)
        agreed = list(inflect(form["language"], form["items"]))
        return self.show(
            {
                "answers": [a.answer for a in agreed],
                "nouns": [a.noun for a in agreed],
                "forms": [a.forms for a in agreed],
            }
        )
