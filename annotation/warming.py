"""Loading what a server keeps in memory, before the first person has to wait for it."""

import logging

from celery import current_app
from django.db import Error, connection

from annotation.catalogue import catalogue_of
from annotation.corrections.lessons import lessons_of
from annotation.measures.counts import project_stats
from annotation.models import Batch, Project, Revision

logger = logging.getLogger(__name__)


def warm_up() -> None:
    """For a thread of its own. It takes the project that was worked on last."""
    current_app.connection_for_write().get_transport_cls()  # imports it, and does not connect
    try:
        if project := _last_worked_on():
            catalogue = catalogue_of(project)
            next(catalogue.in_queue_order(catalogue.everything()), None)
            catalogue.items_of([])
            project_stats(project)
            with lessons_of(project):
                pass
    except Error as error:
        logger.warning("Pages will load what they need themselves: %s", error)
    finally:
        connection.close()


def _last_worked_on() -> Project | None:
    revision = Revision.objects.select_related("item__project").order_by("pk").last()
    batch = Batch.objects.filter(published=True).order_by("pk").last()
    return revision.item.project if revision else batch.project if batch else None
