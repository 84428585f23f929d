"""Guards on every request and answer, whether for a page or for the API."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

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
