import io

import pytest
from django.conf import settings
from django.core.management import call_command

from annotation.administration.accounts import create_first_admin
from annotation.administration.tokens import new_token
from annotation.jobs.running import run_delivered
from annotation.models import Revision
from tests.builders import (
    english,
    file_of,
    italian,
    save,
)

GQA = "/api/projects/gqa"


@pytest.fixture
def api(admin, client_of):
    return client_of(admin)


def finish(api, response):
    assert response.status_code == 202, response.data
    run_delivered(response.data["id"])
    return api.get(f"{GQA}/jobs/{response.data['id']}/").data


def test_the_schema_is_valid_and_the_migrations_are_complete(transactional_db):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())
    call_command("makemigrations", "--check", "--dry-run", stdout=io.StringIO())


def test_files_come_as_uploads_or_from_the_inbox(api):
    inbox_file = file_of(italian()).rename(settings.HOME / "inbox" / "it.json")
    form = {
        "split": "train",
        "source": file_of(english()).open("rb"),
        "target_from_inbox": "it.json",
    }
    job = finish(api, api.post(f"{GQA}/imports/", form, "multipart"))
    assert (job["state"], job["result"]["added"]["silver"]) == ("done", 6)
    assert api.get("/api/inbox/").data == ["it.json"]
    assert not list((settings.HOME / "uploads").iterdir())
    inbox_file.unlink()


@pytest.mark.parametrize("name", ["../secret_key", "/etc/hostname", ".."])
def test_the_inbox_is_the_only_folder_that_can_be_named(api, name):
    response = api.post(f"{GQA}/imports/", {"split": "train", "source_from_inbox": name})
    assert (response.status_code, response.data["detail"][:21]) == (400, "The inbox has no file")


def test_a_bad_upload_is_refused_under_its_own_name(api):
    form = {"split": "train", "source": file_of([{}], "my file.json").open("rb")}
    job = finish(api, api.post(f"{GQA}/imports/", form, "multipart"))
    assert job["error"] == "my file.json: record 1: question_id is missing."


def test_settings_keep_a_prefixs_last_space_and_roles_can_change(project, api):
    assert (
        api.patch(f"{GQA}/", {"translation_prefix": ">>ita<< "}).data["translation_prefix"]
        == ">>ita<< "
    )
    assert api.patch(f"{GQA}/splits/testdev/", {"role": "training"}).status_code == 200
    assert api.get(f"{GQA}/stats/").data["splits"]["testdev"]["role"] == "training"
    assert api.post("/api/projects/", {"name": "he", "language": "he"}).data["direction"] == "rtl"


def test_a_stale_save_answers_with_the_text_that_it_met(project, api, ann):
    save(project, ann, "q1", answer="nera")
    body = {"save_id": "1" * 32, "question_id": "q1", "question": "Colore?", "answer": "scura"}
    response = api.post(f"{GQA}/revisions/", body)
    assert response.status_code == 409
    assert (response.data["current"]["author"], response.data["current"]["answer"]) == (
        "ann",
        "nera",
    )


def test_an_outbox_is_not_stored_under_another_name(project, ann, bob, client_of):
    body = {"save_id": "1" * 32, "question_id": "q1", "question": "Colore?", "answer": "nera"}
    response = client_of(bob).post(f"{GQA}/revisions/", body, headers={"X-User-Id": str(ann.pk)})
    assert (response.status_code, Revision.objects.count()) == (401, 0)


def test_an_invitation_works_once(api, client_of):
    link = api.post(
        "/api/users/", {"username": "cleo", "role": "annotator", "projects": ["gqa"]}
    ).data["link"]
    guest = client_of(None)
    password = dict.fromkeys(["new_password1", "new_password2"], "chosen by cleo")
    guest.post(guest.get(link).url, password, "multipart")
    assert guest.get("/projects/gqa/").status_code == 200
    assert b"no longer works" in client_of(None).get(link, follow=True).content


def test_deactivating_shuts_every_door_and_keeps_the_work(project, api, ann, client_of):
    save(project, ann, "q1", answer="nera")
    session, script = client_of(ann), client_of(None)
    script.credentials(HTTP_AUTHORIZATION=f"Token {new_token(ann)}")
    assert script.get(f"{GQA}/").status_code == 200
    api.patch("/api/users/ann/", {"is_active": False})
    assert [client.get(f"{GQA}/").status_code for client in (session, script)] == [401, 401]
    assert api.get(f"{GQA}/items/q1/").data["history"][0]["author"] == "ann"


@pytest.mark.parametrize("change", [{"role": "annotator"}, {"is_active": False}])
def test_the_last_admin_stays(api, change):
    assert "only admin" in api.patch("/api/users/admin/", change).data["detail"]
    assert create_first_admin() is None
