"""Guards on every request and answer, whether for a page or for the API."""

from collections.abc import Callable

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from rest_framework.response import Response
from rest_framework.status import HTTP_401_UNAUTHORIZED, is_client_error

View = Callable[[HttpRequest], HttpResponse]
POLICY = "; ".join(
    [
        "default-src 'self'",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    ]
)


def content_security_policy(get_response: View) -> View:
    """Pages show users' text, so no inline script runs and nothing loads from another host."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers["Content-Security-Policy"] = POLICY
        return response

    return middleware


def refuse_nul(get_response: View) -> View:
    """Nothing stored has a NUL character, and PostgreSQL fails on being asked for one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "%00" not in request.get_full_path():
            return get_response(request)
        cause = "The address holds a NUL character."
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": cause}, status=400)
        return render(request, "404.html", {"cause": cause}, status=400)

    return middleware


def refusals_as_pages(get_response: View) -> View:
    """Downloads are links into the API, and whoever follows one should not meet its JSON."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        followed = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        if not (
            followed and isinstance(response, Response) and is_client_error(response.status_code)
        ):
            return response
        if response.status_code == HTTP_401_UNAUTHORIZED:
            return redirect_to_login(request.get_full_path())
        cause = response.data.get("detail") if isinstance(response.data, dict) else None
        return render(request, "404.html", {"cause": cause}, status=response.status_code)

    return middleware
