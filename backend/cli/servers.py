import os
import threading
from contextlib import suppress
from typing import Any

import click

from annotation.errors import Refused
from backend.cli.backups import backup, restore
from backend.cli.base import TerminalProgress, started
from backend.workers import QUEUES, running_workers, servable

EVERY_ADDRESS = ("0.0.0.0", "::")


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    default=8000,
    show_default=True,
    type=click.IntRange(0, 65535),
    help="0 takes a free one.",
)
@click.option("--demo", is_flag=True, help="Add a synthetic project to try every step on.")
@click.option("--no-workers", is_flag=True, help="Leave jobs to `vaglio worker`.")
@click.option("--no-admin", is_flag=True, help="Make no first admin, so no password is printed.")
def serve(host: str, port: int, demo: bool, no_workers: bool, no_admin: bool) -> None:
    """Serve the app, with its workers. Ctrl-C stops all of it."""
    shown = f"[{host}]" if ":" in host else host
    if not os.environ.get("VAGLIO_PUBLIC_URL"):
        os.environ.setdefault("VAGLIO_ALLOWED_HOSTS", "*" if host in EVERY_ADDRESS else shown)
    with started(), suppress(KeyboardInterrupt):
        from django.conf import settings

        from annotation.administration.accounts import create_first_admin
        from annotation.demo.project import ensure_demo
        from annotation.warming import warm_up
        from backend.bootstrap import load_jobs
        from backend.footprint import stay_small

        stay_small()
        server = _listen(host, port, shown)
        load_jobs()
        if demo:
            progress = TerminalProgress()
            with progress.bar:
                ensure_demo(progress)
        click.echo(f"vaglio is at http://{shown}:{getattr(server, 'effective_port', port)}/")
        click.echo(f"Its data is in {settings.HOME}")
        if not no_admin and (admin := create_first_admin()):
            click.echo("Sign in with this account. The password is shown only now.")
            click.echo("  username: {}\n  password: {}".format(*admin))
        with running_workers(() if no_workers else servable(())):
            threading.Thread(target=warm_up, daemon=True).start()
            server.run()


def _listen(host: str, port: int, shown: str) -> Any:
    import waitress
    from django.conf import settings

    from backend.strangers import refuse_strangers_uploads
    from backend.wsgi import application

    refuse_strangers_uploads()
    proxy = {
        "trusted_proxy": settings.TRUSTED_PROXY,
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    try:
        return waitress.create_server(
            application,
            host=host,
            port=port,
            threads=16,
            connection_limit=500,
            max_request_body_size=settings.MAX_UPLOAD_BYTES,
            ident="vaglio",
            **proxy if settings.TRUSTED_PROXY else {},
        )
    except (OSError, ValueError) as error:
        raise Refused(f"Cannot listen on {shown}:{port}: {error}") from None


@click.command()
@click.argument("queues", nargs=-1, type=click.Choice(QUEUES))
@click.option("--check", is_flag=True, help="Only say whether this machine's workers are alive.")
def worker(queues: tuple[str, ...], check: bool) -> None:
    """Run jobs from the named queues, or from all."""
    with started(), suppress(KeyboardInterrupt):
        from annotation.jobs.watch import is_on_watch

        queues = servable(queues)
        if not check:
            with running_workers(queues):
                click.echo(f"Serving {', '.join(queues)}. Ctrl-C stops.")
                threading.Event().wait()
        elif silent := [queue for queue in queues if not is_on_watch(queue)]:
            raise Refused(f"No worker on this machine serves {', '.join(silent)}.")
        else:
            click.echo(f"Workers on this machine serve {', '.join(queues)}.")


commands = [serve, worker, backup, restore]
