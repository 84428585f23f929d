"""The services of docker-compose.yml, as plain processes with paths and ports of their own."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psycopg2
import yaml

from tests.backend import servers
from tests.installation import Installation, eventually
from tests.needs import ROOT

SOURCE = (ROOT / "docker-compose.yml").read_text()


def services(variables=(), changes=()):
    text = re.sub(r"\$\{(\w+):-(.*?)\}", lambda m: dict(variables).get(m[1], m[2]) or '""', SOURCE)
    for old, new in [("$$", "$"), *dict(changes).items()]:
        text = text.replace(old, str(new))
    return yaml.safe_load(text)["services"]


def shell(command, env):
    path = f"{Path(sys.executable).parent}:{Path(servers.program('pg_isready')).parent}"
    env = env | {"PATH": f"{path}:{env['PATH']}"}
    return subprocess.run(command, shell=isinstance(command, str), env=env, capture_output=True)


class Deployment(Installation):
    def up(self, name):
        """A health check costs as much as a command, so it is not what this waits on."""
        command, *arguments = shlex.split(self.services[name]["command"])
        if command == "serve":
            return self.serve(*arguments)
        process = self.start(command, *arguments)
        signed_in = "SELECT queue FROM annotation_worker"
        eventually(lambda: {queue for (queue,) in self.query(signed_in)} >= set(arguments))
        return process

    def query(self, sql):
        with closing(psycopg2.connect(self.postgres.url)) as connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            return cursor.fetchall()

    def is_healthy(self, name):
        return shell(self.services[name]["healthcheck"]["test"], self.env).returncode == 0


@contextmanager
def deployed(folder, **variables):
    """With its passwords made, and PostgreSQL and Redis up."""
    servers.program("redis-server")
    deployment, secrets = Deployment(folder / "home", "", ""), folder / "secrets"
    secrets.mkdir()
    changes = {"/secrets": secrets, "0.0.0.0": "127.0.0.1"}
    deployment.make_secrets = lambda: shell(
        services(changes=changes)["secrets"]["entrypoint"], dict(os.environ)
    ).check_returncode()
    deployment.make_secrets()
    with ExitStack() as stack:
        database = stack.enter_context(servers.postgres((secrets / "postgres").read_text().strip()))
        ports = {"8000": deployment.port, "5432": database.port, "6379": servers.free_port()}
        found = services(variables, changes | {"5432/vaglio": "5432/postgres"})
        text = re.sub(r"(?<=[: ])(8000|5432|6379)\b", lambda m: str(ports[m[1]]), yaml.dump(found))
        text = re.sub(r"(?<=[@/])(postgres|redis):(?=\d)", "127.0.0.1:", text)
        deployment.services = yaml.safe_load(text)
        redis = [*shlex.split(deployment.services["redis"]["command"]), "--bind", "127.0.0.1"]
        deployment.redis = stack.enter_context(servers.Server(redis, ports["6379"], cwd=folder))
        deployment.postgres, deployment.secrets = database, secrets
        deployment.env |= deployment.services["web"]["environment"]
        stack.callback(_stop, deployment.processes)
        yield deployment


def _stop(processes):
    for process in processes:
        process.kill()
        process.wait()
