"""A project of GQA's full size, on SQLite and on PostgreSQL."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.scale.data import Files, write_files
from benchmarks.scale.use import PAGES, other_commands, use
from benchmarks.scale.watching import Watch
from tests.backend.servers import postgres
from tests.installation import VAGLIO, Installation

DATABASES = ("sqlite", "postgresql")


def measure(database: str | None, share: float, every_command: bool) -> dict[str, float]:
    """The figures without a prefix are the worse of the two databases'."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        full, tenth = write_files(folder / "full", share), write_files(folder / "tenth", share / 10)
        more = write_files(folder / "more", share / 10, seed=1)
        script = Path(__file__).with_name("floor.py")
        files = [path for pair in full.values() for path in pair]
        floor = _seconds(sys.executable, script, folder / "floor.sqlite3", *files)
        each = {
            name: _on(name, full, tenth, more, floor, every_command)
            for name in ([database] if database else DATABASES)
        }
    headlines = [_headline(figures) for figures in each.values()]
    return {
        **{name: max(figures[name] for figures in headlines) for name in headlines[0]},
        "floor_s": floor,
        "help_s": statistics.median(_seconds(VAGLIO, "--help") for _ in range(5)),
        **{f"{db}_{name}": value for db in each for name, value in each[db].items()},
    }


def _on(
    database: str, full: Files, tenth: Files, more: Files, floor: float, every_command: bool
) -> dict[str, float]:
    with _built(database, tenth) as (small, _):
        pass
    with _built(database, full) as (watch, folder):
        figures = use(watch, folder, more)
        if every_command:
            other_commands(watch, folder)
        with _empty(database) as (elsewhere, _):
            watch.vaglio = elsewhere
            watch.command("restore", "restore", folder / "backup")
    return {
        **{f"{step}_vs_floor": watch.seconds[step] / floor for step in ("import", "export")},
        "growth": max(watch.seconds[step] / small.seconds[step] for step in ("import", "export")),
        **{f"{step}_s": seconds for step, seconds in watch.seconds.items()},
        **{f"{step}_rss_mb": size for step, size in watch.megabytes.items()},
        **figures,
    }


def _headline(figures: dict[str, float]) -> dict[str, float]:
    def worst(ending: str) -> float:
        return max(value for name, value in figures.items() if name.endswith(ending))

    return {
        **{name: figures[name] for name in ("import_vs_floor", "export_vs_floor", "growth")},
        "peak_rss_mb": worst("_rss_mb"),
        "next_p95_ms": worst("_next_p95_ms"),
        "save_p95_ms": worst("_save_p95_ms"),
        "page_p95_ms": max(figures[f"{name}_page_p95_ms"] for name in PAGES),
        "saves_failed": figures["saves_failed"],
    }


@contextmanager
def _built(database: str, files: Files) -> Iterator[tuple[Watch, Path]]:
    with _empty(database) as (vaglio, folder):
        watch = Watch(vaglio)
        for split, (source, target) in files.items():
            options = ("--split", split, "--source", source, "--target", target)
            watch.command("import", "import", "gqa", *options)
        watch.command("export", "export", "gqa", "--out", folder / "out")
        yield watch, folder


@contextmanager
def _empty(database: str) -> Iterator[tuple[Any, Path]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(postgres(fsync=True)).url if database == "postgresql" else ""
        vaglio = Installation(folder / "home", url, "")
        try:
            yield vaglio, folder
        finally:
            for process in vaglio.processes:
                vaglio.stop(process)


def _seconds(*command: Any) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start
