from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import quality, tunings
from annotation.api.base import ProjectView
from annotation.api.jobs import JobSerializer, accepted, starts_job
from annotation.translating import proposals
from annotation.translating.translations import order_translation


class TranslateSerializer(tunings.ModelChoiceSerializer):
    split = serializers.CharField(required=False, allow_blank=True, help_text="Default: all")
    again = serializers.BooleanField(
        default=False, help_text="Propose new silver for every item that is not validated"
    )
    answers_only = serializers.BooleanField(
        default=False, help_text="For imported translations whose answers were left in English"
    )


class PageSerializer(serializers.Serializer[object]):
    after = serializers.IntegerField(default=0, help_text="The `next` of the page before")


class ChangeSerializer(serializers.Serializer[object]):
    question_id = serializers.CharField()
    source_question = serializers.CharField()
    source_answer = serializers.CharField()
    before_question = serializers.CharField(allow_null=True)
    before_answer = serializers.CharField(allow_null=True)
    after_question = serializers.CharField()
    after_answer = serializers.CharField()


class ProposalSerializer(serializers.Serializer[object]):
    job = serializers.IntegerField()
    job_state = serializers.CharField()
    model = serializers.CharField()
    counts = serializers.JSONField(allow_null=True, help_text="As they were when the job ended")
    judged_since = serializers.IntegerField(help_text="Items that will stay as they are")
    changes = ChangeSerializer(many=True)
    next = serializers.IntegerField(allow_null=True)


class Translations(ProjectView):
    @starts_job(TranslateSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Translate the items that have no machine translation, or propose new text."""
        return accepted(self, order_translation(self.project, **self.valid(TranslateSerializer)))


class Proposal(ProjectView):
    serializer_class = ProposalSerializer

    @extend_schema(parameters=[PageSerializer])
    def get(self, request: Request, **path: str) -> Response:
        """What the waiting translation would change."""
        page = self.valid(PageSerializer, data=request.query_params)
        return self.show(proposals.describe(proposals.get_proposal(self.project), **page))

    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Adopt it."""
        return Response(JobSerializer(proposals.adopt(self.project)).data)

    @extend_schema(responses={200: JobSerializer})
    def delete(self, request: Request, **path: str) -> Response:
        """Discard it."""
        return Response(JobSerializer(proposals.discard(self.project)).data)


routes = [
    path("translations/", Translations.as_view(), name="translations"),
    path("proposal/", Proposal.as_view(), name="proposal"),
    path("audits/", quality.Audits.as_view(), name="audits"),
    path("quality/", quality.Quality.as_view(), name="quality"),
    path("tunings/", tunings.Tunings.as_view(), name="tunings"),
    path("tunings/choose/", tunings.ChooseTuning.as_view(), name="choose-tuning"),
]
