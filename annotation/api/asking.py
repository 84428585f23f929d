from django.http import Http404, HttpResponseRedirect
from django.urls import path, reverse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Download, ProjectView
from annotation.evaluation import asking
from annotation.formats.text import clean_text
from annotation.importing.inputs import keep_upload
from annotation.jobs.lifecycle import enqueue
from annotation.models import Job, Photo, Role


class AskSerializer(serializers.Serializer[object]):
    question = serializers.CharField(max_length=1000)
    run = serializers.IntegerField(required=False, allow_null=True, help_text="Default: the newest")
    image_id = serializers.CharField(required=False, allow_blank=True, max_length=200)
    photo = serializers.FileField(required=False)


class GuessSerializer(serializers.Serializer[object]):
    answer = serializers.CharField(help_text="In the form that agrees with the question")
    label = serializers.CharField(help_text="As the model has it")  # type: ignore[assignment]
    probability = serializers.FloatField()


class AskedSerializer(serializers.ModelSerializer[Job]):
    answers = GuessSerializer(source="result.answers", many=True, allow_null=True)
    lacks_worker = serializers.BooleanField()

    class Meta:
        model = Job
        fields = ["id", "state", "answers", "error", "lacks_worker"]


class AskView(ProjectView):
    read_role = write_role = Role.REVIEWER
    serializer_class = AskedSerializer


class Ask(AskView):
    @extend_schema(request=AskSerializer, responses={200: AskedSerializer, 202: AskedSerializer})
    def post(self, request: Request, **path: str) -> Response:
        """The five likeliest answers; or 202, if the worker takes longer than 15 seconds."""
        form = self.valid(AskSerializer)
        if "photo" in form:
            form["photo"] = keep_upload(form["photo"])
        order = asking.order_asking(self.project, **form)
        asking.note_asker(order, self.user)
        job = asking.await_answer(enqueue(order, self.user))
        if job.state == Job.State.FAILED:
            return Response({"detail": job.error}, status.HTTP_400_BAD_REQUEST)
        return self.show(job, status.HTTP_200_OK if job.is_over else status.HTTP_202_ACCEPTED)


class Asked(AskView):
    def get(self, request: Request, project: str, pk: int) -> Response:
        """The answer to a question that got 202, once it is ready."""
        own = self.project.jobs.filter(kind=Job.Kind.ASK, created_by=self.user)
        return self.show(generics.get_object_or_404(own, pk=pk))


class PhotoById(Download, AskView):
    @extend_schema(parameters=[OpenApiParameter("image_id", required=True)], responses={302: None})
    def get(self, request: Request, project: str) -> HttpResponseRedirect:
        """Leads to the photo that has this id."""
        image_id = clean_text(request.query_params.get("image_id", ""), "The id")
        photos = Photo.objects.filter(project=self.project, image_id=image_id).order_by("pk")
        if not (photo := photos.last()):
            raise Http404("The project has no such photo.")
        return HttpResponseRedirect(reverse("api:photo", args=[project, photo.pk]))


routes = [
    path("ask/photo/", PhotoById.as_view(), name="ask-photo"),
    path("ask/", Ask.as_view(), name="ask"),
    path("ask/<int:pk>/", Asked.as_view(), name="asked"),
]
