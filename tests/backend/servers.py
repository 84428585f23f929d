"""PostgreSQL, Redis and nginx of a test's own, on loopback, which it may kill and start again."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2
import pytest
from django.db import connection

from tests.installation import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def program(name):
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    path = os.pathsep.join([os.environ["PATH"], *debian, "/usr/sbin"])
    return shutil.which(name, path=path) or pytest.skip(f"no {name} on PATH")


def sharing_the_tests_database():
    """The environment of a process that has the home and the database of the tests themselves."""
    name, server = connection.settings_dict["NAME"], os.environ["DATABASE_URL"]
    url = urlsplit(server)._replace(path=f"/{name}").geturl() if server else f"sqlite:///{name}"
    return os.environ | {"DJANGO_SETTINGS_MODULE": "backend.settings", "DATABASE_URL": url}


class Server:
    def __init__(self, command, port, crash_signal=signal.SIGKILL, **options):
        self.command, self.port, self.options = list(map(str, command)), port, options
        self.crash_signal = crash_signal

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command, **quiet | self.options)
        eventually(lambda: self.process.poll() is not None or self.answers())
        assert self.process.poll() is None, f"{self.command} has ended"

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    def crash(self):
        self.process.send_signal(self.crash_signal)
        self.process.wait()


class Postgres(Server):
    def answers(self):
        with suppress(psycopg2.OperationalError), closing(psycopg2.connect(self.url)):
            return True


@contextmanager
def postgres(password="a-password", fsync=False):
    """A crash is SIGQUIT: every process ends at once, and the next start replays the log."""
    initdb, port = program("initdb"), free_port()
    with tempfile.TemporaryDirectory() as name:
        options = {"cwd": name}
        if os.geteuid() == 0:  # which PostgreSQL refuses
            options["user"] = "postgres"
            shutil.chown(name, "postgres")
        Path(name, "password").write_text(password)
        settings = "-D data -N -E UTF8 --no-locale -U vaglio -A scram-sha-256 --pwfile password"
        subprocess.run([initdb, *settings.split()], check=True, capture_output=True, **options)
        settings = f"-D data -h 127.0.0.1 -p {port} -k {name} -c fsync={fsync}"
        server = Postgres([program("postgres"), *settings.split()], port, signal.SIGQUIT, **options)
        server.url = f"postgres://vaglio:{password}@127.0.0.1:{port}/postgres"
        with server:
            yield server
