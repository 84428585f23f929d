import os
import threading
from contextlib import suppress

import click

from annotation.errors import Refused
from backend.cli.backups import backup, restore
from backend.cli.base import TerminalProgress, started
from backend.workers import QUEUES, running_workers

EVERY_ADDRESS = ("0.0.0.0", "::")


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
@click.option("--demo", is_flag=True, help="Add a synthetic project to try every step on.")
@click.option("--no-workers", is_flag=True, help="Leave jobs to `vaglio worker`.")
def serve(host: str, port: int, demo: bool, no_workers: bool) -> None:
    """Serve the app, with its workers. Ctrl-C stops all of it."""
    shown = f"[{host}]" if ":" in host else host
    os.environ.setdefault("VAGLIO_ALLOWED_HOSTS", "*" if host in EVERY_ADDRESS else shown)
    with started(), suppress(KeyboardInterrupt):
        import waitress
        from django.conf import settings

        from annotation.accounts import create_first_admin
        from annotation.demo.project import ensure_demo
        from backend.bootstrap import load_jobs
        from backend.wsgi import application

        try:
            server = waitress.create_server(
                application,
                host=host,
                port=port,
                threads=16,
                connection_limit=500,
                max_request_body_size=settings.MAX_UPLOAD_BYTES,
                ident="vaglio",
            )
        except (OSError, ValueError) as error:
            raise Refused(f"Cannot listen on {shown}:{port}: {error}") from None
        load_jobs()
        if demo:
            progress = TerminalProgress()
            with progress.bar:
                ensure_demo(progress)
        click.echo(f"vaglio is at http://{shown}:{getattr(server, 'effective_port', port)}/")
        click.echo(f"Its data is in {settings.HOME}")
        if admin := create_first_admin():
            click.echo("Sign in with this account. The password is shown only now.")
            click.echo("  username: {}\n  password: {}".format(*admin))
        with running_workers(() if no_workers else QUEUES):
            server.run()


@click.command()
@click.argument("queues", nargs=-1, type=click.Choice(QUEUES))
def worker(queues: tuple[str, ...]) -> None:
    """Run jobs from the named queues, or from all."""
    queues = tuple(dict.fromkeys(queues or QUEUES))
    with started(), suppress(KeyboardInterrupt), running_workers(queues):
        click.echo(f"Serving {', '.join(queues)}. Ctrl-C stops.")
        threading.Event().wait()


commands = [serve, worker, backup, restore]
