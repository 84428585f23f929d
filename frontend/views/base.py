"""Pages only read. Their forms post to the REST API, so that every write has one way in."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.text import format_lazy
from django.utils.translation import gettext, gettext_lazy
from rest_framework.serializers import Serializer

from annotation.errors import Refused
from annotation.models import User

Context = dict[str, Any]


class SignedInRequest(HttpRequest):
    user: User


def require(request: SignedInRequest, role: str) -> None:
    if not request.user.acts_as(role):
        # Lazy, because the error page has a language of its own.
        cause = gettext_lazy("This page needs the {role} role.")
        raise PermissionDenied(format_lazy(cause, role=gettext_lazy(role)))


def project_page(
    template: str, role: str
) -> Callable[[Callable[..., Context]], Callable[..., HttpResponse]]:
    """For a function that takes the request and the project, and returns what the page shows."""

    def decorate(gather: Callable[..., Context]) -> Callable[..., HttpResponse]:
        @wraps(gather)
        def view(request: SignedInRequest, project: str, **path: Any) -> HttpResponse:
            found = get_object_or_404(request.user.reachable_projects(), name=project)
            require(request, role)
            try:
                context = gather(request, found, **path)
            except Refused as error:
                return render(request, "404.html", {"project": found, "cause": error}, status=404)
            return render(request, f"pages/{template}.html", {"project": found} | context)

        return view

    return decorate


def from_address(request: SignedInRequest, serializer: type[Serializer[Any]]) -> dict[str, Any]:
    form = serializer(data=request.GET)
    if not form.is_valid():
        field, (cause, *_) = next(iter(form.errors.items()))
        message = gettext("The %(field)s in this address is wrong: %(cause)s")
        raise Refused(message % {"field": field, "cause": cause})
    return {name: value for name, value in form.validated_data.items() if value}
