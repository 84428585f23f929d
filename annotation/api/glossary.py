from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView
from annotation.corrections import glossary
from annotation.models import Role


class EnglishTermSerializer(serializers.Serializer[Any]):
    english = serializers.CharField()


class TermSerializer(EnglishTermSerializer):
    preferred = serializers.CharField()
    avoid = serializers.ListField(
        child=serializers.CharField(allow_blank=True), max_length=50, default=list
    )


class Glossary(ProjectView):
    read_role = Role.ANNOTATOR
    write_role = Role.REVIEWER
    serializer_class = TermSerializer

    @extend_schema(responses=TermSerializer(many=True))
    def get(self, request: Request, **path: str) -> Response:
        """The preferred terms."""
        return Response(TermSerializer(glossary.glossary_terms(self.project), many=True).data)

    @extend_schema(responses={201: TermSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """Add a term. A known one takes the new preferred term, and adds those to avoid."""
        term = glossary.add_term(self.project, self.user, **self.valid(TermSerializer))
        return self.show(term, status.HTTP_201_CREATED)

    @extend_schema(parameters=[EnglishTermSerializer])
    def delete(self, request: Request, **path: str) -> Response:
        """Remove a term."""
        form = self.valid(EnglishTermSerializer, data=request.query_params)
        glossary.remove_term(self.project, **form)
        return Response(status=status.HTTP_204_NO_CONTENT)
