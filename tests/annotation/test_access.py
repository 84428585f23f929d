"""Every route, as every role. A new route fails here until it is given its roles."""

import json
import re

import pytest
from django.urls import URLResolver, get_resolver, reverse

from annotation.evaluation.analyses import draw_analysis
from annotation.experiments import order_evaluation
from annotation.fixes import apply_fix
from annotation.language.fixes import Fix
from annotation.language.senses import Rule
from annotation.models import Job, Photo, Score
from annotation.reversals import revert_item
from annotation.rules import set_rule
from annotation.sampling import draw_sample
from tests.builders import (
    features,
    load,
    release,
    run,
    save,
)

MISSING = 999_999  # a run takes too long to make here; its own tests guard real ones
OPEN = {"healthz", "login", "logout", "choose-password", "set-language"}
NEED_A_QUERY = {"api:ask-photo", "confusion", "fix"}
# The least role for each method.
ROUTES = {
    "annotator": """
        GET start, GET projects, GET account, GET overview, GET review, GET items, GET item,
        GET schema, GET api:projects, GET api:project, GET api:stats, GET api:items, GET api:item,
        GET api:photo, GET api:answers, POST api:queue, POST api:revisions, POST api:undo-save,
        POST api:token, POST api:inflections, POST api:findings, POST api:offers,
        GET api:glossary, DELETE api:token""",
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
        POST api:analyses, PUT api:analysis, POST api:mistakes, POST api:ask""",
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
        POST api:results, DELETE api:user-token""",
}
LEAST_ROLE = {tuple(route.split()): role for role in ROUTES for route in ROUTES[role].split(",")}


def routes(resolver, namespace="", parameters=()):
    for pattern in resolver.url_patterns:
        names = [*parameters, *pattern.pattern.converters]
        if isinstance(pattern, URLResolver):
            yield from routes(
                pattern, f"{pattern.namespace}:" if pattern.namespace else namespace, names
            )
        else:
            view = getattr(pattern.callback, "cls", None)
            methods = [m for m in ("get", "post", "put", "patch", "delete") if hasattr(view, m)]
            for method in methods or ["get"]:
                yield method.upper(), f"{namespace}{pattern.name}", names


@pytest.fixture
def requests(project, ann):
    revision = save(project, ann, "q1")
    load(project, features=features("p1"))
    score = Score.objects.get(
        pk=run(order_evaluation(project, "testdev", baseline="random"))["score"]
    )
    analysis = draw_analysis(score)
    pks = {
        **dict.fromkeys(["analysis", "classing", "confusion", "mistakes"], analysis.pk),
        **dict.fromkeys(["run", "curves", "asked"], MISSING),
        "job": Job.objects.first().pk,
        "predictions": score.pk,
        "feature": project.feature_sets.get().pk,
        "photo": Photo.objects.first().pk,
        "change": set_rule(project, ann, "white", Rule("bianco")).change_id,
        "fix": apply_fix(project, None, Fix("question", "cup", "tazza", "scodella")).pk,
        "release": release(project).pk,
        "sample": draw_sample(project.splits.get()).pk,
        "reversal": revert_item(revision.item, ann, revision.pk).pk,
    }
    values = {
        "project": "gqa",
        "split": "testdev",
        "question_id": "q1",
        "name": "testdev.json",
        "username": "ann",
        "kind": "csv",
    }

    def address(name, parameters):
        known = values | {"pk": pks.get(re.split("[:-]", name.removeprefix("api:"))[0])}
        return reverse(name, kwargs={parameter: known[parameter] for parameter in parameters})

    return [
        (method, name, address(name, parameters))
        for method, name, parameters in routes(get_resolver())
        if name not in OPEN
    ]


def send(client, method, address):
    # Enough to get past the checks of those views that read the body before the address.
    body = {"classes": ["a", "b"], "question_id": "q1", "key": 1, "origin": "x"}
    sent = json.dumps(body if re.search(r"/(analyses|features)/\d", address) else {})
    response = client.generic(method, address, sent, "application/json")
    response.close()
    return response


def test_every_route_has_its_roles(requests):
    assert {(method, name) for method, name, _ in requests} == LEAST_ROLE.keys()


def test_nothing_is_open_without_an_account(requests, client_of):
    for method, _, address in requests:
        response = send(client_of(None), method, address)
        assert response.status_code == 401 or response.url.startswith("/accounts/login/"), address
    assert client_of(None).get("/healthz").status_code == 200


@pytest.mark.parametrize("person", ["ann", "reviewer", "admin"])
def test_each_role_gets_its_own_and_is_refused_the_rest(person, requests, client_of, request):
    user = request.getfixturevalue(person)
    client = client_of(user)
    for method, name, address in requests:
        allowed = list(ROUTES).index(user.role) >= list(ROUTES).index(LEAST_ROLE[method, name])
        expected = {200, 201, 202, 204, 302, 400} if allowed else {403}
        if allowed and (str(MISSING) in address or name in NEED_A_QUERY):
            expected.add(404)
        assert send(client, method, address).status_code in expected, (method, address)


def test_a_member_of_another_project_reaches_nothing_of_this_one(requests, outsider, client_of):
    client = client_of(outsider)
    for method, _, address in requests:
        if "/gqa/" in address:
            assert send(client, method, address).status_code in {403, 404}, (method, address)
            if re.search(r"/(\d+|q1)/", address):
                through_their_own = address.replace("/gqa/", "/other/")
                assert send(client, method, through_their_own).status_code in {403, 404}, address
    assert [each["name"] for each in client.get("/api/projects/").data] == ["other"]


def test_a_session_cannot_write_without_its_csrf_token(project, ann, client_of):
    client = client_of(ann)
    client.handler.enforce_csrf_checks = True
    assert client.post("/api/projects/gqa/queue/", {}).status_code == 403
