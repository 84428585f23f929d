"""The product as its users run it: real processes, with a home and a database of their own."""

import atexit
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import uuid
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2

VAGLIO = Path(sys.executable).with_name("vaglio")


def eventually(check, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


@contextmanager
def fresh_database(server_url, template="template1"):
    """The URL of an empty PostgreSQL database; or "", for SQLite, if there is no server."""
    if not server_url:
        yield ""
        return
    name = f"vaglio_{uuid.uuid4().hex}"
    with closing(psycopg2.connect(server_url)) as connection:
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def redis_url():
    """Tests that run side by side each take one of the databases from the given one up."""
    if not (url := os.environ.get("VAGLIO_TEST_REDIS_URL")):
        return ""
    parts, worker = urlsplit(url), os.environ.get("PYTEST_XDIST_WORKER", "gw0")
    number = int(parts.path.lstrip("/") or 0) + int(worker.removeprefix("gw"))
    return parts._replace(path=f"/{number}").geturl()


@contextmanager
def installed(home, migrated=True):
    """Migrating takes as long as three commands, so all but tests of a first use copy tables."""
    server_url = os.environ.get("VAGLIO_TEST_DATABASE_URL")
    template = "template1"
    if migrated and server_url:
        template = urlsplit(_migrated(server_url).env["DATABASE_URL"]).path.lstrip("/")
    elif migrated:
        shutil.copytree(_migrated("").home, home, ignore=shutil.ignore_patterns("secret_key"))
    with fresh_database(server_url, template) as database_url:
        installation = Installation(home, database_url, redis_url())
        try:
            yield installation
        finally:
            for process in installation.processes:
                process.kill()
                process.wait()


@cache
def _migrated(server_url):
    stack = ExitStack()
    atexit.register(stack.close)
    home = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "home"
    installation = Installation(home, stack.enter_context(fresh_database(server_url)), "")
    first_use = "from backend.bootstrap import start_django; start_django()"
    subprocess.run([sys.executable, "-c", first_use], env=installation.env, check=True)
    return installation


class Installation:
    def __init__(self, home, database_url, redis_url):
        self.home = home
        self.program = VAGLIO
        self.env = os.environ | {
            "VAGLIO_HOME": str(home),
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
        }
        self.env.pop("DJANGO_SETTINGS_MODULE", None)
        self.processes = []
        self.log = home.with_name(f"{home.name}.log")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"

    def command(self, *arguments, stdin=None):
        return subprocess.run(
            [self.program, *map(str, arguments)],
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
        )

    def __call__(self, *arguments, stdin=None):
        """The JSON document of a command that must succeed."""
        done = self.command(*arguments, "--json", stdin=stdin)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def start(self, *arguments):
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [self.program, *map(str, arguments)], env=self.env, stdout=log, stderr=log
            )
        self.processes.append(process)
        return process

    def serve(self, *options):
        process = self.start("serve", "--port", self.port, *options)

        def ready():
            assert process.poll() is None, self.log.read_text()
            with suppress(OSError), urllib.request.urlopen(f"{self.url}/healthz") as response:
                return response.status == 200

        eventually(ready)
        return process

    def stop(self, process):
        process.send_signal(signal.SIGINT)
        return process.wait(30)

    def first_password(self):
        return re.search(r"password: (\S+)", self.log.read_text())[1]

    def api(self, token, path, body=None):
        request = urllib.request.Request(
            f"{self.url}/api/{path}",
            None if body is None else json.dumps(body).encode(),
            {"Authorization": f"Token {token}", "Content-Type": "application/json"},
        )
        with urllib.request.urlopen(request) as response:
            return json.load(response)
