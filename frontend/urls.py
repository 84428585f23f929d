from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from frontend.views import (
    admin,
    answers,
    data,
    fixes,
    items,
    overview,
    publishing,
    results,
    risk,
    runs,
    site,
    team,
    translation,
)

in_project = [
    path("", overview.overview, name="overview"),
    path("review/", items.review, name="review"),
    path("items/", items.item_list, name="items"),
    path("items/<path:question_id>/", items.item, name="item"),
    path("decisions/", items.decisions, name="decisions"),
    path("answers/", answers.answers, name="answers"),
    path("answers/normalise/", answers.normalise, name="normalise"),
    path("answers/collisions/", answers.collisions, name="collisions"),
    path("answers/rules/", answers.rules, name="rules"),
    path("team/", team.team, name="team"),
    *data.routes,
    *translation.routes,
    *risk.routes,
    *fixes.routes,
    *publishing.routes,
    *runs.routes,
    *results.routes,
    path("jobs/", admin.jobs, name="jobs"),
    path("jobs/<int:pk>/", admin.job, name="job"),
    path("settings/", admin.settings, name="settings"),
]

urlpatterns = [
    path("", site.start, name="start"),
    path("projects/", site.projects, name="projects"),
    path("projects/<str:project>/", include(in_project)),
    path("people/", site.people, name="people"),
    path("accounts/", site.Account.as_view(), name="account"),
    path("accounts/login/", auth.LoginView.as_view(template_name="pages/login.html"), name="login"),
    path("accounts/language/", login_not_required(set_language), name="set-language"),
    path("accounts/logout/", auth.LogoutView.as_view(), name="logout"),
    path(
        "accounts/password/<uidb64>/<token>/",
        site.ChoosePassword.as_view(),
        name="choose-password",
    ),
]
