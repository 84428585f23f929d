from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Pages, ProjectView
from annotation.jobs import lifecycle
from annotation.models import Job
from annotation.storage.batches import undo_job


class JobSerializer(serializers.ModelSerializer[Job]):
    queue = serializers.CharField()
    seconds_left = serializers.FloatField(allow_null=True, help_text="For the current stage")
    lacks_worker = serializers.BooleanField(help_text="It waits, and no worker serves its queue")

    class Meta:
        model = Job
        fields = [
            *("id", "kind", "title", "queue", "state", "lacks_worker", "cancel_requested"),
            *("stage", "done", "total", "seconds_left", "log", "result", "error"),
            *("attempt", "created_at", "started_at", "finished_at"),
        ]


def starts_job(request: type[serializers.Serializer[Any]] | None) -> Any:
    return extend_schema(request=request, responses={status.HTTP_202_ACCEPTED: JobSerializer})


def accepted(view: ProjectView, order: lifecycle.Order) -> Response:
    job = lifecycle.enqueue(order, view.user)
    return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)


class JobView(ProjectView):
    serializer_class = JobSerializer
    queryset = Job.objects.none()

    def get_queryset(self) -> QuerySet[Job]:
        return self.project.jobs.filter(parent=None)


class JobList(JobView, generics.ListAPIView[Job]):
    """The jobs, the newest first."""

    pagination_class = Pages

    def get_queryset(self) -> QuerySet[Job]:
        return super().get_queryset().exclude(kind=Job.Kind.ASK)


class JobDetail(JobView, generics.RetrieveAPIView[Job]):
    """A job's progress and log, then its `result` or its `error`."""


class JobCancel(JobView):
    @extend_schema(request=None)
    def post(self, request: Request, **path: str) -> Response:
        """Stop a job that waits or runs."""
        return self.show(lifecycle.cancel(self.get_object()))


class JobUndo(JobView):
    @extend_schema(request=None)
    def post(self, request: Request, **path: str) -> Response:
        """Take back the newest import or translation, if nobody has worked on it."""
        undo_job(self.get_object())
        return self.show(self.get_object())


class JobRetry(JobView):
    @extend_schema(request=None)
    def post(self, request: Request, **path: str) -> Response:
        """Run a failed or cancelled job again."""
        return self.show(lifecycle.retry(self.get_object()))
