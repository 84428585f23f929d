"""Storing one chunk while the next is made. A database does its part outside Python's lock."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from django.db import connection, connections

Run = Callable[[Callable[[], object]], object]


@contextmanager
def in_background() -> Iterator[Run]:
    """Gives a function that starts a step once the last has ended, and raises what that raised."""
    with ThreadPoolExecutor(1) as thread:
        last = thread.submit(object)

        def run(step: Callable[[], object]) -> None:
            nonlocal last
            last.result()
            last = thread.submit(step)

        try:
            yield run
            last.result()
        finally:
            thread.submit(connections.close_all)


@contextmanager
def writing_behind() -> Iterator[Run]:
    """Not on SQLite, where people's saves need the gaps between the writes."""
    if connection.vendor == "sqlite" or connection.in_atomic_block:
        yield lambda write: write()
    else:
        with in_background() as run:
            yield run
