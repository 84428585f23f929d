"""Refusing a job that no worker could run."""

from annotation.extras import can_serve, require_extra
from annotation.models import Worker


def require_models(queue: str) -> None:
    """A web server needs no models of its own while a worker that has them serves the queue."""
    if not can_serve(queue) and queue in Worker.unserved_queues():
        require_extra("models")
