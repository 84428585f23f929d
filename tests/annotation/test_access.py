"""Every route, as every role. A new route fails here until it is given its roles."""

import json
import re
from collections import defaultdict

import pytest
from django.db import transaction
from drf_spectacular.generators import SchemaGenerator

from annotation.administration.projects import create_project
from annotation.models import Notice, Revision
from frontend.middleware import POLICY
from tests.furnished import IDS, MISSING, add_model_rows, address, furnish, routes

OPEN = {"healthz", "schema", "login", "logout", "choose-password", "set-language"}
NEED_A_QUERY = {"api:ask-photo", "confusion", "fix", "release-comparison"}
# The least role for each method.
ROUTES = {
    "annotator": """
        GET start, GET projects, GET account, GET overview, GET review, GET items, GET item,
        GET api:projects, GET api:project, GET api:stats, GET api:items, GET api:item,
        GET api:photo, GET api:answers, POST api:queue, POST api:revisions, POST api:undo-save,
        POST api:token, POST api:inflections, POST api:findings, POST api:offers,
        GET api:glossary, DELETE api:token, GET statistics, GET api:stats-table""",
    "reviewer": """
        GET decisions, GET team, GET releases, GET models, GET api:releases, GET api:release-zip,
        GET api:release-file, GET api:runs, GET api:scores, GET api:samples, GET api:agreement,
        POST api:revert-item, POST api:revert-person, DELETE api:reversal,
        GET answers, GET normalise, GET collisions, GET rules, GET api:clusters,
        POST api:cluster-preview, GET api:collisions, POST api:collisions, GET api:rules,
        POST api:rules, POST api:undo-rule, POST api:safe-rules, POST api:import-rules,
        GET api:rule-sheet, GET api:changes, PATCH api:change, GET api:quality, GET risk,
        GET api:risk, POST api:risk, GET api:risk-items, GET fixes, GET fix, GET api:fixes,
        POST api:fixes, GET api:recurring-fixes, GET api:fix-preview, POST api:fix-undo,
        POST api:glossary, DELETE api:glossary, GET run, GET features, GET results, GET errors,
        GET analysis, GET classing, GET confusion, GET ask, GET api:run-zip, GET api:curves,
        GET api:features, GET api:score-comparison, GET api:results, GET api:results-csv,
        GET api:analyses, GET api:analysis, GET api:mistakes, GET api:asked, GET api:ask-photo,
        POST api:analyses, PUT api:analysis, POST api:mistakes, POST api:ask,
        GET release-card, GET release-comparison, GET api:release-comparison,
        POST api:release-comparison, GET api:release-changes, GET api:run-changes,
        GET api:release-export""",
    "admin": """
        GET people, GET data,
        GET translation, GET jobs, GET job, GET settings, GET api:jobs, GET api:job,
        GET api:inbox, GET api:users, POST api:projects, PATCH api:project, PATCH api:split,
        POST api:imports, POST api:translations, POST api:releases, POST api:runs, POST api:scores,
        POST api:samples, PATCH api:sample, POST api:job-cancel, POST api:job-retry,
        POST api:job-undo, POST api:users,
        PATCH api:user, POST api:password-link, GET api:proposal, POST api:proposal,
        DELETE api:proposal, POST api:audits, GET api:tunings, POST api:tunings,
        POST api:choose-tuning, POST api:features, PUT api:feature-origin, GET api:predictions,
        POST api:results, DELETE api:user-token, GET api:project-deletion,
        POST api:project-deletion, GET api:split-deletion, POST api:split-deletion,
        POST api:run-retrain, POST api:import-preview""",
}
LEAST_ROLE = {tuple(route.split()): role for role in ROUTES for route in ROUTES[role].split(",")}
# Every whole number in a request is a plain one, or else in IDS.
NUMBERS = {"after", "key", "least", "limit", "offset", "seed", "size", "up_to"}
# What else a request needs before its ids are looked at.
NEEDED = {
    "split": "testdev",
    "train": ["train"],
    "question": "Di che colore?",
    "answer": "bianco",
    "image_id": "p35",
    "english": "white",
    "canonical": "chiaro",
    "key": 1,
    "up_to": MISSING,
}
NEEDED_IDS = {"question_id", "base_revision", "first", "second", "old", "new"}


@pytest.fixture
def ids(empty_project, ann):
    return furnish(empty_project, ann)


@pytest.fixture
def requests(ids):
    return [
        (method, name, address(name, parameters, ids))
        for method, name, parameters in routes()
        if name not in OPEN
    ]


def send(client, method, address):
    # Enough to get past the checks of those views that read the body before the address.
    body = {"classes": ["a", "b"], "question_id": "q1", "key": 1, "origin": "x"}
    sent = json.dumps(body if re.search(r"/(analyses|features)/\d", address) else {})
    response = client.generic(method, address, sent, "application/json")
    response.close()
    assert response["Content-Security-Policy"] == POLICY
    return response


def test_every_route_has_its_roles():
    assert {(method, name) for method, name, _ in routes() if name not in OPEN} == LEAST_ROLE.keys()


def test_nothing_is_open_without_an_account(requests, client_of):
    for method, _, path in requests:
        response = send(client_of(None), method, path)
        assert response.status_code == 401 or response.url.startswith("/accounts/login/"), path
    assert client_of(None).get("/healthz").status_code == 200


def test_each_role_gets_its_own_and_is_refused_the_rest(requests, ann, reviewer, admin, client_of):
    used_up = set()
    for user in (ann, reviewer, admin):
        client = client_of(user)
        for method, name, path in requests:
            allowed = user.acts_as(LEAST_ROLE[method, name])
            expected = {200, 201, 202, 204, 302, 400} if allowed else {403}
            if allowed and (str(MISSING) in path or name in NEED_A_QUERY or name in used_up):
                expected.add(404)
            assert send(client, method, path).status_code in expected, (user, method, path)
            if allowed and method == "DELETE":
                used_up.add(name)


def test_a_member_of_another_project_reaches_nothing_of_this_one(requests, outsider, client_of):
    client = client_of(outsider)
    for method, _, path in requests:
        if "/gqa/" in path:
            assert send(client, method, path).status_code in {403, 404}, (method, path)
    assert [each["name"] for each in client.get("/api/projects/").data] == ["other"]


def fields_of_the_api():
    """Each operation's method and path, with the schemas of its query's or its body's fields."""
    schema = SchemaGenerator().get_schema(public=True)
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            query = [each for each in operation.get("parameters", []) if each["in"] == "query"]
            fields = {each["name"]: each["schema"] for each in query}
            for content in operation.get("requestBody", {}).get("content", {}).values():
                name = content["schema"]["$ref"].rpartition("/")[2]
                fields = schema["components"]["schemas"][name]["properties"]
            yield method, path, fields


def test_another_projects_id_is_as_unknown_as_one_that_nothing_has(
    empty_project, ids, ann, admin, client_of
):
    """For an admin, who reaches both projects, so that no refusal is for want of a role."""
    theirs = ids | add_model_rows(empty_project, admin)
    own = furnish(mine := create_project("mine"), ann, start=101) | add_model_rows(mine, admin)
    client = client_of(admin)
    for method, name, parameters in routes():
        if {"pk", "question_id"} & set(parameters):
            path = address(name, parameters, theirs, "mine")
            assert str(MISSING) not in path, f"Which kind of thing does {name} take?"
            response = send(client, method, path)
            assert response.status_code == 404 or b" has no " in response.content, (method, path)

    def outcome(method, path, fields, field, value):
        form = {name: NEEDED[name] for name in fields.keys() & NEEDED.keys()}
        form |= {name: own[IDS[name]] for name in fields.keys() & NEEDED_IDS}
        form[field] = [value] if fields[field].get("type") == "array" else value
        path = path.format(project="mine", id=own["analysis"])
        with transaction.atomic():
            response = getattr(client, method)(path, form | {"save_id": "1" * 32})
            stored = list(Revision.objects.values_list("shown_silver", "undone_by"))
            stored += Notice.objects.values_list("settled_by")
            transaction.set_rollback(True)
        said = f"{response.getvalue()[:2000]} {stored}"
        return response.status_code, re.sub(r"q?\d+(\.\d+)?", "N", said)

    told_apart = defaultdict(bool)
    for method, path, fields in fields_of_the_api():
        numbers = {name for name, schema in fields.items() if "'integer'" in str(schema)}
        assert numbers <= NUMBERS | IDS.keys(), path
        for field in (numbers | {"question_id"} & fields.keys()) - NUMBERS:
            foreign, unknown, known = (
                outcome(method, path, fields, field, value)
                for value in (theirs[IDS[field]], MISSING, own[IDS[field]])
            )
            assert foreign == unknown, (path, field)
            told_apart[field] |= known != unknown
    assert all(told_apart.values()), f"Some never got as far as their ids: {told_apart}"


def test_a_session_cannot_write_without_its_csrf_token(project, ann, client_of):
    client = client_of(ann)
    client.handler.enforce_csrf_checks = True
    assert client.post("/api/projects/gqa/queue/", {}).status_code == 403
