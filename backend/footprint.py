"""Keeping the server, which lives long and has many threads, as small as what it holds."""

import ctypes
import gc
import platform
import sqlite3
from contextlib import closing
from importlib import import_module

from django.conf import settings

M_ARENA_MAX = -8
SQLITE_BYTES = 16 * 2**20  # for all connections together


def stay_small() -> None:
    """Call before the threads start."""
    if platform.libc_ver()[0] == "glibc":
        # Or each thread would keep all the memory that it ever used.
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"PRAGMA soft_heap_limit={SQLITE_BYTES}")
    # A request leaves cycles that hold large arrays. Collect them soon, and pass over the code.
    import_module(settings.ROOT_URLCONF)
    gc.collect()
    gc.freeze()
    gc.set_threshold(2000)
