"""The Celery app. It only delivers job ids: the job table holds the truth."""

from celery import Celery

app = Celery(
    "vaglio",
    include=[
        "annotation.tasks",
        "translation_worker.tasks",
        "translation_worker.round_trip",
        "model_worker.tasks",
    ],
)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
