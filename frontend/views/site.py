"""The pages outside any project."""

from django.contrib.auth.views import PasswordChangeView
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.language import language_name
from annotation.language.defaults import YES_AND_NO
from annotation.models import Project, Role, User
from frontend.views.base import SignedInRequest, require


def start(request: SignedInRequest) -> HttpResponse:
    reachable = request.user.reachable_projects()[:2]
    return redirect("overview", reachable[0].name) if len(reachable) == 1 else redirect("projects")


def projects(request: SignedInRequest) -> HttpResponse:
    languages = {code: language_name(code) for code in YES_AND_NO}
    context = {"projects": request.user.reachable_projects(), "languages": languages}
    return render(request, "pages/projects.html", context)


def people(request: SignedInRequest) -> HttpResponse:
    require(request, Role.ADMIN)
    context = {
        "people": User.objects.order_by("-is_active", "username").prefetch_related("projects"),
        "projects": Project.objects.all(),
        "roles": Role.choices,
    }
    return render(request, "pages/people.html", context)


class Account(PasswordChangeView):
    template_name = "pages/account.html"
    success_url = "?changed"
