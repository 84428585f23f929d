"""The OpenAPI schema, and how it words a route."""

import inspect
from functools import cache
from typing import Any

from django.http import HttpResponse
from django.utils import translation
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request


class RouteSchema(AutoSchema):
    view: Any

    def get_description(self) -> str:  # type: ignore[override]  # as drf-spectacular's own
        """The method's own words, or its view's. A base class's say nothing of the route."""
        words = getattr(self.view, self.method.lower()).__doc__ or type(self.view).__doc__ or ""
        return f"{inspect.cleandoc(words)}\n\nLeast role: {self.view.least_role(self.method)}."

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]


class Schema(SpectacularAPIView):
    """It holds no data, so anyone may read it. Making it takes a second, and happens once."""

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        renderer = request.accepted_renderer
        kind: type = type(renderer)
        return HttpResponse(_rendered(kind), content_type=renderer.media_type)


@cache
@translation.override(None)
def _rendered(renderer: type) -> Any:
    return renderer().render(SchemaGenerator().get_schema(public=True), renderer_context={})
