"""Who may call a view, and how refusals and jobs are answered."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from rest_framework import exceptions, status
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import exception_handler

from annotation.administration.tokens import TokenAuthentication
from annotation.api.bodies import JsonParser, TooLarge, check_value
from annotation.api.schema import RouteSchema
from annotation.errors import Refused
from annotation.models import Item, Project, Role, User


class Pages(LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000


class View(GenericAPIView[Any]):
    """For admins alone, unless a subclass names a lesser role."""

    parser_classes = [JsonParser, FormParser, MultiPartParser]
    metadata_class = None  # no OPTIONS: the schema describes the routes
    schema = RouteSchema()
    read_role: str = Role.ADMIN
    write_role: str = Role.ADMIN

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    def least_role(self, method: str | None) -> str:
        return self.read_role if method in SAFE_METHODS else self.write_role

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        # A page left open must not send its outbox as whoever has signed in since.
        if request.headers.get("X-User-Id", str(self.user.pk)) != str(self.user.pk):
            raise exceptions.NotAuthenticated(gettext("Someone else is signed in now."))
        role = self.least_role(request.method)
        if not self.user.acts_as(role):
            raise exceptions.PermissionDenied(gettext("This needs the %s role.") % gettext(role))

    def valid(self, serializer: type[Serializer[Any]], **options: Any) -> dict[str, Any]:
        """The request's body, checked."""
        options.setdefault("data", self.request.data)
        checked = serializer(**options, context=self.get_serializer_context())
        # A page also sends the controls that only it uses.
        if isinstance(self.request.successful_authenticator, TokenAuthentication):
            self._refuse_unknown(options["data"], list(checked.fields))
        checked.is_valid(raise_exception=True)
        check_value(checked.validated_data)  # a form's or an address's values were not JSON
        return checked.validated_data

    def _refuse_unknown(self, data: object, fields: list[str]) -> None:
        """Or a misspelt filter would find everything, and a misspelt `dry_run` would import."""
        if self.paginator and self.request.method in SAFE_METHODS:
            fields = [*fields, "limit", "offset"]
        if isinstance(data, Mapping) and (unknown := data.keys() - set(fields)):
            raise Refused(f"There is no field {min(unknown)!r}. The fields: {', '.join(fields)}.")

    def show(self, instance: object, code: int = status.HTTP_200_OK) -> Response:
        return Response(self.get_serializer(instance).data, code)


class ProjectView(View):
    """To someone who is not a member, the project does not exist."""

    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.project = get_object_or_404(self.user.reachable_projects(), name=kwargs["project"])

    def item(self, question_id: str) -> Item:
        return get_object_or_404(self.project.items, question_id=question_id)


class Download(View):
    """Sends a file whatever the Accept header says; errors are still JSON."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)


def attachment(
    content: bytes | str | Iterator[bytes], media_type: str, name: str
) -> HttpResponseBase:
    kind = StreamingHttpResponse if isinstance(content, Iterator) else HttpResponse
    disposition = content_disposition_header(True, name)
    return kind(content, content_type=media_type, headers={"Content-Disposition": disposition})


def explain_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, exceptions.NotAuthenticated) and context["request"].META.get(
        "HTTP_AUTHORIZATION"
    ):
        error.detail = exceptions.ErrorDetail("Send your token as `Authorization: Token KEY`.")
    elif isinstance(error, RequestDataTooBig):
        error = TooLarge()
    elif isinstance(error, TooManyFieldsSent | TooManyFilesSent):
        error = exceptions.ParseError("The form has too many fields. Send it as JSON.")
    return exception_handler(error, context)
