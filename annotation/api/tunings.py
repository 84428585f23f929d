from django.db.models import QuerySet
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView
from annotation.api.jobs import accepted, starts_job
from annotation.models.tunings import Tuning
from annotation.translating import tunings


class ModelChoiceSerializer(serializers.Serializer[object]):
    model = serializers.CharField(
        required=False, allow_blank=True, max_length=250, help_text="Default: the project's"
    )
    prefix = serializers.CharField(
        required=False, allow_blank=True, max_length=200, trim_whitespace=False
    )


class TuneSerializer(ModelChoiceSerializer):
    seed = serializers.IntegerField(default=0)


class ChooseTuningSerializer(serializers.Serializer[object]):
    name = serializers.CharField(help_text="Such as tuned-1")


class TuningSerializer(serializers.ModelSerializer[Tuning]):
    name = serializers.CharField()

    class Meta:
        model = Tuning
        fields = ["name", "job", "base", "prefix", "seed", "splits", "pairs", "comparison"]


class Tunings(ProjectView, generics.ListAPIView[Tuning]):
    """The tuned translation models."""

    serializer_class = TuningSerializer
    queryset = Tuning.objects.none()

    def get_queryset(self) -> QuerySet[Tuning]:
        return self.project.tunings.all()

    @starts_job(TuneSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Fine-tune a translator on the validated questions outside the test splits."""
        return accepted(self, tunings.order_tuning(self.project, **self.valid(TuneSerializer)))


class ChooseTuning(ProjectView):
    @starts_job(ChooseTuningSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Make it the project's model, and propose its translation of what is not validated."""
        tuning = tunings.get_tuning(self.project, **self.valid(ChooseTuningSerializer))
        return accepted(self, tunings.choose(tuning))
