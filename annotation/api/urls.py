from django.urls import include, path

from annotation.api import (
    accounts,
    checks,
    experiments,
    fixes,
    imports,
    items,
    jobs,
    projects,
    releases,
    reversals,
    review,
    samples,
    translations,
)

app_name = "api"

in_project = [
    path("", projects.ProjectDetail.as_view(), name="project"),
    path("stats/", projects.Stats.as_view(), name="stats"),
    path("splits/<str:split>/", projects.SplitDetail.as_view(), name="split"),
    path("imports/", imports.Imports.as_view(), name="imports"),
    *translations.routes,
    *checks.routes,
    *fixes.routes,
    path("items/", items.ItemList.as_view(), name="items"),
    path("items/<path:question_id>/", items.ItemDetail.as_view(), name="item"),
    path("photos/<int:pk>/", items.PhotoFile.as_view(), name="photo"),
    path("queue/", review.Queue.as_view(), name="queue"),
    path("revisions/", review.Revisions.as_view(), name="revisions"),
    path("answers/", projects.Answers.as_view(), name="answers"),
    path("reversals/save/", reversals.UndoSave.as_view(), name="undo-save"),
    path("reversals/item/", reversals.RevertItem.as_view(), name="revert-item"),
    path("reversals/person/", reversals.RevertPerson.as_view(), name="revert-person"),
    path("reversals/<int:pk>/", reversals.BringBack.as_view(), name="reversal"),
    path("samples/", samples.SampleList.as_view(), name="samples"),
    path("samples/<int:pk>/", samples.SampleDetail.as_view(), name="sample"),
    path("agreement/", samples.Agreement.as_view(), name="agreement"),
    path("releases/", releases.ReleaseList.as_view(), name="releases"),
    path("releases/<int:pk>/zip/", releases.ReleaseZip.as_view(), name="release-zip"),
    path("releases/<int:pk>/files/<str:name>", releases.ReleaseFile.as_view(), name="release-file"),
    path("runs/", experiments.Runs.as_view(), name="runs"),
    path("scores/", experiments.Scores.as_view(), name="scores"),
    path("jobs/", jobs.JobList.as_view(), name="jobs"),
    path("jobs/<int:pk>/", jobs.JobDetail.as_view(), name="job"),
    path("jobs/<int:pk>/cancel/", jobs.JobCancel.as_view(), name="job-cancel"),
    path("jobs/<int:pk>/undo/", jobs.JobUndo.as_view(), name="job-undo"),
    path("jobs/<int:pk>/retry/", jobs.JobRetry.as_view(), name="job-retry"),
]

urlpatterns = [
    path("projects/", projects.ProjectList.as_view(), name="projects"),
    path("projects/<str:project>/", include(in_project)),
    path("inbox/", imports.Inbox.as_view(), name="inbox"),
    path("users/", accounts.UserList.as_view(), name="users"),
    path("users/<str:username>/", accounts.UserDetail.as_view(), name="user"),
    path("users/<str:username>/link/", accounts.PasswordLink.as_view(), name="password-link"),
    path("token/", accounts.OwnToken.as_view(), name="token"),
]
