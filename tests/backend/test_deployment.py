"""The Compose file's own commands, behind the nginx block of docs/deploying.md."""

import json
import os
import re
import signal
import ssl
import subprocess
import sys
from contextlib import closing
from http.client import HTTPSConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.backend import compose, servers
from tests.builders import english, file_of
from tests.installation import eventually
from tests.needs import ROOT

PASSWORD = "a long password"


@pytest.fixture
def site(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("site"), servers.free_port()
    with (
        compose.deployed(folder, VAGLIO_PUBLIC_URL=f"https://localhost:{port}") as deployment,
        nginx(folder, port, deployment.port),
    ):
        deployment.tls_port, deployment.certificate = port, folder / "fullchain.pem"
        deployment.up("web")
        deployment("user", "add", "anna", "--role", "admin", "--password-stdin", stdin=PASSWORD)
        yield deployment


def nginx(folder, port, web_port):
    [block] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.S)
    changes = {"443": f"127.0.0.1:{port}", ":8000": f":{web_port}", "/etc/ssl/vaglio": str(folder)}
    block = re.sub("|".join(changes), lambda found: changes[found[0]], block)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = " ".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} "
        f"http {{ access_log off; {paths} {block} }}"
    )
    request = "req -x509 -nodes -newkey rsa:2048 -keyout privkey.pem -out fullchain.pem"
    name = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    openssl = [servers.program("openssl"), *request.split(), *name]
    subprocess.run(openssl, cwd=folder, check=True, capture_output=True)
    command = [servers.program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
    return servers.Server(command, port, signal.SIGTERM)


class Visitor:
    def __init__(self, site, address="127.0.0.1"):
        self.site, self.address, self.cookies = site, address, SimpleCookie()
        self.send("/accounts/login/")

    def send(self, path, body=None, kind="application/x-www-form-urlencoded", **headers):
        port, trust = self.site.tls_port, ssl.create_default_context(cafile=self.site.certificate)
        cookies = {name: cookie.value for name, cookie in self.cookies.items()}
        usual = {
            "Content-Type": kind,
            "Cookie": "; ".join(map("=".join, cookies.items())),
            "Origin": f"https://localhost:{port}",
            "X-CSRFToken": cookies.get("csrftoken", ""),
        }
        source = {"source_address": (self.address, 0), "context": trust}
        with closing(HTTPSConnection("localhost", port, **source)) as connection:
            connection.request("POST" if body else "GET", path, body, usual | headers)
            response = connection.getresponse()
            response.body = response.read()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return response

    def sign_in(self, password=PASSWORD, **headers):
        form = urlencode({"username": "anna", "password": password})
        return self.send("/accounts/login/", form, **headers).status


def test_no_service_is_root_or_open_to_the_network_and_each_has_a_health_check():
    for name, service in compose.services().items():
        assert service["user"] in {"vaglio", "postgres", "redis"}
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
        assert ("healthcheck" in service) == (name != "secrets")


def test_the_deployment_works_through_tls_and_logs_no_secret(site):
    """One story, since the servers take longer to start than all of it takes."""
    passwords = [(site.secrets / name).read_text().strip() for name in ("postgres", "redis")]
    site.make_secrets()
    assert passwords == [(site.secrets / n).read_text().strip() for n in ("postgres", "redis")]
    assert len(set(passwords)) == 2
    assert site.is_healthy("postgres") and site.is_healthy("redis")
    site.up("translation-worker")

    assert site.is_healthy("web") and site.is_healthy("translation-worker")
    assert not site.is_healthy("model-worker")
    site.up("model-worker")
    assert site.is_healthy("model-worker")

    check = [sys.executable, ROOT / "manage.py", "check", "--deploy"]
    assert b"no issues (0 silenced)" in subprocess.check_output(check, env=site.env)

    # Whatever address a guesser claims, it is locked out, and nobody else is.
    guesser, anna = Visitor(site, "127.0.0.2"), Visitor(site)
    for number in range(5):
        guesser.sign_in("a wrong password", **{"X-Forwarded-For": f"192.0.2.{number}"})
    assert guesser.sign_in() == 429
    assert anna.sign_in(Origin="https://elsewhere.example") == 403
    assert anna.sign_in() == 302
    assert anna.cookies["sessionid"]["secure"] and anna.cookies["csrftoken"]["secure"]
    assert "max-age" in anna.send("/projects/").headers["Strict-Transport-Security"]

    assert anna.send("/api/projects/", '{"name": "gqa"}', "application/json").status == 201
    padded = file_of(json.dumps(english(60), indent=10_000).encode())
    with padded.open("rb") as file:
        form = encode_multipart(BOUNDARY, {"split": "train", "source": file})
    job = json.loads(anna.send("/api/projects/gqa/imports/", form, MULTIPART_CONTENT).body)
    address = f"/api/projects/gqa/jobs/{job['id']}/"
    eventually(lambda: json.loads(anna.send(address).body)["finished_at"])
    assert len(form) > 8_000_000
    assert json.loads(anna.send(address).body)["result"]["added"]["items"] == 60

    invited = anna.send(
        "/api/users/", '{"username": "bob", "role": "annotator"}', "application/json"
    )
    origin, link = re.search(r'"(https://[^/]+)(/accounts/[^"]+)', invited.body.decode()).groups()
    assert (origin, guesser.send(link).status) == (f"https://localhost:{site.tls_port}", 302)

    log = site.log.read_text()
    lines = [
        json.loads(line) for line in log.splitlines() if not re.match("vaglio is|Its|Serv", line)
    ]
    assert {"client": "127.0.0.2", "status": 429} in [fields(n, "client status") for n in lines]
    assert {"job": job["id"], "state": "done"} in [fields(n, "job state") for n in lines]
    key, session = (site.home / "secret_key").read_text(), anna.cookies["sessionid"].value
    secrets = [*passwords, PASSWORD, "a wrong password", key, session, link.split("/")[-2]]
    assert [secret for secret in secrets if secret in log] == []


def fields(line, names):
    return {name: line.get(name) for name in names.split()}


@pytest.mark.parametrize(
    ("variable", "value"), [("VAGLIO_PUBLIC_URL", "example.org"), ("VAGLIO_LOG_LEVEL", "loud")]
)
def test_a_mistaken_variable_is_named(variable, value):
    command = [sys.executable, "-c", "from backend.cli import main; main()", "worker", "--check"]
    done = subprocess.run(command, env=os.environ | {variable: value}, capture_output=True)
    assert done.stderr.startswith(f"Error: {variable} must be".encode())


def test_the_planner_s_settings_are_added_to_those_in_the_database_s_url():
    script = (
        "from backend.settings import DATABASES as d; print(d['default']['OPTIONS']['options'])"
    )
    env = os.environ | {"DATABASE_URL": "postgres:///unused?options=-c%20work_mem%3D9MB"}
    options = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert options.startswith("-c jit=off ") and options.endswith(" -c work_mem=9MB\n")
