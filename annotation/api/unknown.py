"""The answer to an address that is no route."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.urls import resolve
from django.views.decorators.csrf import csrf_exempt


@login_not_required
@csrf_exempt
def no_route(request: HttpRequest) -> JsonResponse:
    """Django would redirect to the slash, and a client that follows turns its POST into a GET."""
    advice = "The routes are listed at /api/schema/"
    if resolve(slashed := f"{request.path_info}/").url_name:
        advice = f"Add a slash: {slashed}"
    return JsonResponse({"detail": f"There is no such route. {advice}"}, status=404)
