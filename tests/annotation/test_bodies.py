"""What any request may hold."""

import json
import threading
from contextlib import closing
from http.client import HTTPConnection

import pytest
import waitress
from waitress.channel import HTTPChannel

from annotation.administration.tokens import new_token
from annotation.api.bodies import MAX_BODY_BYTES
from backend.strangers import WaryParser
from backend.wsgi import application

GQA = "/api/projects/gqa"
REFUSALS = [
    (json.dumps({"after": " " * MAX_BODY_BYTES}), 413, "larger than 2.5 MB"),
    ('{"filters":' * 11 + "1" + "}" * 11, 400, "nested more than 10 deep"),
    ("[" * 100_000, 400, "not JSON"),
    (json.dumps({"have": [0] * 100_001}), 400, "have has more than 100,000 entries"),
    (json.dumps({"after": "a" * 20_001}), 400, "after is longer than 20,000 characters"),
    ('{"filters": {"search": "\\u0000"}}', 400, "search holds a NUL character"),
    ('{"after": "\\ud800"}', 400, "not JSON in UTF-8"),
    (b'{"after": "\xe8"}', 400, "not JSON in UTF-8"),
    ('{"size": NaN}', 400, "not JSON"),
    (json.dumps({"size": 2**63}), 400, "size is too large a number"),
]


def test_a_request_past_a_limit_is_told_which(empty_project, ann, client_of):
    client = client_of(ann)
    for body, code, cause in REFUSALS:
        response = client.post(f"{GQA}/queue/", body, content_type="application/json")
        assert (response.status_code, cause in response.data["detail"]) == (code, True), cause


def test_a_forms_numbers_and_an_address_have_the_same_limits(project, admin, client_of):
    client = client_of(admin)
    for field, value in [("seed", "9" * 20), ("overlap", "nan")]:
        response = client.post(f"{GQA}/samples/", {"split": "testdev", field: value}, "multipart")
        assert response.status_code == 400 and field in str(response.data)
    for body, code in [("split=" + "a" * 3_000_000, 413), ("a=1&" * 2000, 400)]:
        form = "application/x-www-form-urlencoded"
        response = client.post(f"{GQA}/samples/", body, content_type=form)
        assert (response.status_code, list(response.data)) == (code, ["detail"])
    for path in (f"{GQA}/items/q%001/", "/projects/g%00/", "/projects/gqa/risk/?split=%00"):
        response = client.get(path)
        assert response.status_code == 400 and b"NUL" in response.content


@pytest.fixture
def port(empty_project, monkeypatch):
    monkeypatch.setattr(HTTPChannel, "parser_class", WaryParser)
    server = waitress.create_server(application, host="127.0.0.1", port=0, threads=1)
    thread = threading.Thread(target=server.run)
    thread.start()
    yield server.effective_port
    server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
    thread.join()
    server.task_dispatcher.shutdown()


def test_only_someone_signed_in_can_make_the_server_store_an_upload(port, admin, client_of):
    def post(body, **headers):
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            connection.request("POST", f"{GQA}/imports/", body, headers)
            response = connection.getresponse()
            return response.status, b"Sign in before" in response.read()

    announced = {"Content-Length": str(10**9)}  # answered with none of it sent
    for claim in ({}, {"Authorization": "Token unknown"}, {"Cookie": "sessionid=unknown123"}):
        assert post(b"", **announced, **claim) == (401, True)
    chunked = b"%x\r\n" % 10**9 + bytes(MAX_BODY_BYTES)
    assert post(chunked, **{"Transfer-Encoding": "chunked"}) == (401, True)
    large = bytes(MAX_BODY_BYTES + 1)
    assert post(large, Authorization=f"Token {new_token(admin)}") == (415, False)
    session = client_of(admin).cookies["sessionid"].value
    assert post(large, Cookie=f"sessionid={session}") == (403, False)  # for want of a CSRF token
