"""How the OpenAPI schema words a route."""

import inspect
from typing import Any

from drf_spectacular.openapi import AutoSchema


class RouteSchema(AutoSchema):
    view: Any

    def get_description(self) -> str:  # type: ignore[override]  # as drf-spectacular's own
        """The method's own words, or its view's. A base class's say nothing of the route."""
        words = getattr(self.view, self.method.lower()).__doc__ or type(self.view).__doc__ or ""
        return f"{inspect.cleandoc(words)}\n\nLeast role: {self.view.least_role(self.method)}."

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2]]
