"""The pages outside any project."""

from typing import Any

from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from annotation.language import language_name
from annotation.language.defaults import YES_AND_NO
from annotation.models import Role, User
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
        "projects": request.user.reachable_projects(),
        "roles": Role.choices,
    }
    return render(request, "pages/people.html", context)


class Account(PasswordChangeView):
    template_name = "pages/account.html"
    success_url = "?changed"


class ChoosePassword(PasswordResetConfirmView):
    template_name = "pages/choose_password.html"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("start")

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["new_password1"].widget.attrs["autofocus"] = True
        return form

    def get_user(self, uidb64: str) -> User | None:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None
