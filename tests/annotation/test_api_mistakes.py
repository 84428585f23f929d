"""What the API says to a script that is slightly wrong."""

import pytest
from drf_spectacular.generators import SchemaGenerator

from annotation.administration.tokens import new_token

GQA = "/api/projects/gqa"


@pytest.fixture
def script(project, admin, client_of):
    client = client_of(None)
    client.credentials(HTTP_AUTHORIZATION=f"Token {new_token(admin)}")
    return client


def test_an_unknown_address_is_json_and_a_missing_slash_is_no_redirect(script):
    script.handler.enforce_csrf_checks = True
    for address, advice in (("scores", f"Add a slash: {GQA}/scores/"), ("nil/", "/api/schema/")):
        response = script.post(f"{GQA}/{address}", {})
        assert response.status_code == 404
        assert response.json()["detail"].endswith(advice)


def test_a_misspelt_field_is_refused_with_the_real_ones(script, project):
    assert "'q'. The fields: search, " in script.get(f"{GQA}/items/?q=tazza").data["detail"]
    assert len(script.get(f"{GQA}/items/?split=testdev&limit=1&offset=1").data["results"]) == 1
    jobs = project.jobs.count()
    score = {"split": "testdev", "baseline": "majority", "agianst": "source"}
    assert "no field 'agianst'" in script.post(f"{GQA}/scores/", score).data["detail"]
    assert project.jobs.count() == jobs


def test_a_token_under_another_word_is_told_the_right_one(admin, client_of):
    response = client_of(None).get(
        "/api/projects/", HTTP_AUTHORIZATION=f"Bearer {new_token(admin)}"
    )
    assert response.status_code == 401
    assert "Authorization: Token" in response.data["detail"]


def test_the_schema_says_what_each_route_does_and_for_whom():
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    for path, operations in paths.items():
        for method, operation in operations.items():
            assert operation["description"].rpartition("Least role")[0].strip(), (method, path)
    scores = paths["/api/projects/{project}/scores/"]
    assert scores["get"]["description"].endswith("Least role: reviewer.")
    assert scores["post"]["description"].endswith("Least role: admin.")
