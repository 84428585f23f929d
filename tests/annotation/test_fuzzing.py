"""schemathesis against our own schema. VAGLIO_TEST_EXAMPLES makes the run longer, and random."""

import os
import re
import traceback
from collections import Counter

import pytest
import schemathesis
from django.core.signals import got_request_exception
from django.urls import resolve
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from annotation.administration.tokens import new_token
from annotation.api.items import FilterSerializer
from backend.wsgi import application
from tests.furnished import IDS, address, furnish, path_values, routes

EXAMPLES = int(os.environ.get("VAGLIO_TEST_EXAMPLES", 0))
RUN = settings(
    max_examples=EXAMPLES or 6,
    derandomize=not EXAMPLES,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
# What the schema does not say, and a request needs if it is to get past the first refusal.
WORDS = {
    "split": "testdev",
    "train": "train",
    "person": "ann",
    "projects": "gqa",
    "language": "it",
    "english": "white",
    "field": "answer",
    **dict.fromkeys(["have", "skip", "exceptions"], "q3"),
}
EDGES = [0, -1, 2**31, 2**63 - 1, 2**63, -(2**63), 1e308, "", " ", "\0", "%", "\\", "²", "é" * 300]


@pytest.fixture
def ids(empty_project, ann):
    return furnish(empty_project, ann)


@pytest.fixture
def server_errors():
    """One request for each line that failed."""
    found = {}

    def note(request, **_):
        failure = traceback.format_exc()
        line = re.findall(r'File ".*/(?:annotation|frontend)/.*', failure)[-1:]
        found.setdefault(str(line), f"{request.get_full_path()[:300]} {line} {failure[-400:]}")

    got_request_exception.connect(note)
    yield found
    got_request_exception.disconnect(note)


def steered(value, real, random, name=None):
    """With mostly real objects for the names that were made up, and now and then an edge."""
    if isinstance(value, dict):
        return {key: steered(each, real, random, key) for key, each in value.items()}
    if isinstance(value, list):
        return [steered(each, real, random, name) for each in value]
    if isinstance(value, str | int | float) and not isinstance(value, bool) and name:
        if random.random() < 0.1:
            return random.choice(EDGES)
        if random.random() < 0.8:
            return real.get(name, value)
    return value


def test_no_request_to_the_api_is_a_server_error(ids, admin, server_errors):
    signed = {"Authorization": f"Token {new_token(admin)}", "Host": "localhost"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/?format=json", application, headers=signed)
    real = WORDS | {field: ids[kind] for field, kind in IDS.items() if kind in ids}
    statuses = Counter()
    for operation in (each.ok() for each in schema.get_all_operations()):
        name = resolve(re.sub(r"{\w+}", "1", operation.path)).view_name
        known = path_values(name, ids) | {"id": path_values(name, ids)["pk"]}
        in_path = {each: known[each] for each in re.findall(r"{(\w+)}", operation.path)}
        modes = list(schemathesis.GenerationMode)[: 1 + bool(operation.body or operation.query)]

        @RUN
        @given(
            st.one_of(operation.as_strategy(mode, path_parameters=in_path) for mode in modes),
            st.randoms(use_true_random=True),
        )
        def send(case, random):
            case.query, case.body = (
                steered(each, real, random) for each in (case.query, case.body)
            )
            statuses[case.call(headers=signed).status_code] += 1

        send()
        signed["Authorization"] = f"Token {new_token(admin)}"  # it may have been revoked
    print("Answers by status:", sorted(statuses.items()))
    assert not server_errors, "\n\n".join(server_errors.values())
    assert max(statuses) < 500
    assert sum(statuses[code] for code in (200, 201, 202, 204)) > statuses.total() / 4


def test_no_address_or_method_is_a_server_error(ids, admin, client_of, server_errors):
    client = client_of(admin)
    client.raise_request_exception = False
    not_pages = re.compile("api:|schema").match
    pages = [address(name, names, ids) for _, name, names in routes() if not not_pages(name)]
    fields = sorted({*WORDS, *IDS, *FilterSerializer().fields, "page", "after", "view", "expected"})
    values = st.sampled_from([*EDGES, *WORDS.values(), *ids.values()]) | st.text()

    @settings(RUN, max_examples=RUN.max_examples * 20)
    @given(st.sampled_from(pages), st.dictionaries(st.sampled_from(fields), values, min_size=4))
    def visit(page, query):
        client.get(page, query)

    visit()
    huge = "9" * 30
    for method, name, names in routes():
        if "api:" in name:
            assert client.options(address(name, names, ids)).status_code == 405
        if "pk" in names:
            client.generic(method, re.sub(r"\d+", huge, address(name, names, ids)))
    for page in pages:
        client.get(page, dict.fromkeys(["page", "after"], huge))
    assert not server_errors, "\n\n".join(server_errors.values())
