from django.contrib.auth.decorators import login_not_required
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path

import backend.celery  # noqa: F401  (the views send jobs through this app)
from annotation.api.schema import Schema


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        connection.cursor().execute("SELECT 1")
    except Error:
        return HttpResponse("no database", content_type="text/plain", status=503)
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("api/schema/", Schema.as_view(), name="schema"),
    path("api/", include("annotation.api.urls")),
    path("", include("frontend.urls")),
]
