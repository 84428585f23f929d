"""What every command shares: start-up, `--json`, plain failures and the progress bar."""

import functools
import json
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from annotation.errors import Refused
from annotation.progress import Progress

if TYPE_CHECKING:
    from annotation.jobs.lifecycle import Order

path = click.Path(path_type=Path)
seed_option = click.option(
    "--seed", default=0, show_default=True, help="Of the random choices, so that they repeat."
)


class Output(NamedTuple):
    document: dict[str, Any]
    text: str


@contextmanager
def started() -> Iterator[None]:
    from django.core.exceptions import ImproperlyConfigured
    from django.db import Error

    from backend.bootstrap import start_django

    # A service manager's SIGTERM is like Ctrl-C, which a shell may have told us to ignore.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        start_django()
        yield
    except (Refused, OSError, ImproperlyConfigured) as error:
        raise click.ClickException(str(error)) from None
    except Error as error:
        raise click.ClickException(f"The database failed: {' '.join(str(error).split())}") from None


def reports(function: Callable[..., Output]) -> Callable[..., None]:
    @click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
    @functools.wraps(function)
    def command(as_json: bool, **options: Any) -> None:
        # Whatever a library prints must not get into the result.
        with started(), redirect_stdout(sys.stderr):
            output = function(**options)
        if as_json:
            click.echo(json.dumps(output.document, ensure_ascii=False, indent=2).encode())
        else:
            click.echo(output.text)

    return command


def listing(rows: list[dict[str, Any]], empty: str, **formats: Any) -> str:
    """A table of a document's records."""
    from tabulate import tabulate

    headings = {key: key.replace("_", " ") for row in rows[:1] for key in row}
    return tabulate(rows, headings, **formats) if rows else empty


class TerminalProgress(Progress):
    """Log lines, with a bar if standard error is a terminal."""

    def __init__(self) -> None:
        from tqdm import tqdm

        self.bar = tqdm(disable=None, leave=False, unit="", unit_scale=True, dynamic_ncols=True)

    def stage(self, name: str, total: int = 0) -> None:
        self.bar.set_description_str(name, refresh=False)
        self.bar.reset(total)

    def advance(self, steps: int = 1) -> None:
        self.bar.update(steps)

    def log(self, message: str) -> None:
        self.bar.write(message, file=sys.stderr)


def run_job(order: "Order") -> dict[str, Any]:
    from annotation.jobs.running import run_here
    from backend.bootstrap import load_jobs

    load_jobs()
    progress = TerminalProgress()
    with progress.bar:
        return run_here(order, progress)
