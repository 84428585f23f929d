"""Starting Django in a command or a worker, with the database ready for use."""

import gc
import logging
import os

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from backend.home import RESTORING, start_lock


def start_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "backend.settings")
    django.setup()
    logging.captureWarnings(True)
    gc.set_threshold(50_000)  # jobs make millions of tuples, which it would walk again and again
    with start_lock(settings.HOME):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
        if (settings.HOME / RESTORING).exists():  # a restore was killed
            from backend.backups.restoring import settle_restore

            settle_restore()


def load_jobs() -> None:
    from backend.celery import app

    app.loader.import_default_modules()
