"""The Celery app. It only delivers job ids: the job table holds the truth."""

import os

from celery import Celery

# Django's checks import every page, which would slow each command. The tests run them.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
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
