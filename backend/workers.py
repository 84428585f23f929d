"""One Celery worker process for each queue, restarted when it dies."""

import multiprocessing
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from annotation.jobs.queues import Queue

QUEUES = tuple(map(str, Queue))


def servable(named: Sequence[str]) -> tuple[str, ...]:
    """The named queues; or, with none, all for which the libraries are installed."""
    from annotation.extras import can_serve, require_extra

    if not all(map(can_serve, named)):
        require_extra("models")
    return tuple(dict.fromkeys(named or filter(can_serve, QUEUES)))


@contextmanager
def running_workers(queues: Sequence[str]) -> Iterator[None]:
    """Leaving kills them. Any job survives that, and goes on when a worker is back."""
    from annotation.jobs.watch import sign_off

    _create_embedded_broker()
    processes = {queue: _start(queue) for queue in queues}
    leaving = threading.Event()

    def restart_dead() -> None:
        while not leaving.wait(1):
            for queue, process in processes.items():
                if not process.is_alive():
                    processes[queue] = _start(queue)

    minder = threading.Thread(target=restart_dead, daemon=True)
    minder.start()
    try:
        yield
    finally:
        leaving.set()
        minder.join()
        for queue, process in processes.items():
            process.kill()
            process.join()
            sign_off(queue, process.pid)


def _create_embedded_broker() -> None:
    """Workers that start together would each try to create its tables."""
    from django.conf import settings
    from filelock import FileLock

    from backend.celery import app

    if app.conf.broker_url.startswith("sqla+"):
        with FileLock(settings.HOME / "broker.lock"), app.connection_for_write() as connection:
            for queue in QUEUES:
                connection.default_channel.queue_declare(queue)


def _start(queue: str) -> BaseProcess:
    # Spawned, since CUDA and database connections do not survive a fork.
    process = multiprocessing.get_context("spawn").Process(target=_work, args=[queue])
    process.start()
    return process


def _work(queue: str) -> None:
    if hasattr(os, "setpgrp"):
        os.setpgrp()  # Ctrl-C is for the parent alone
    threading.Thread(target=_die_with_parent, daemon=True).start()
    # Spinning, torch's threads are a little quicker alone, but crawl once the server wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from backend.bootstrap import start_django

    start_django()
    from celery.exceptions import SecurityWarning

    from annotation.jobs.watch import keep_watch
    from backend.celery import app

    # Every worker would repeat it; the docs say which user to run as.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    threading.Thread(target=keep_watch, args=[queue], daemon=True).start()
    app.Worker(
        hostname=f"{queue}@%h",
        queues=[queue],
        pool_cls="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
