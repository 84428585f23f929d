from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client

from annotation.administration.accounts import change_user, password_link, set_password
from annotation.administration.tokens import new_token
from annotation.models import User
from tests.conftest import PASSWORD

SIGNED_IN, WRONG, LOCKED_OUT = 302, 200, 429
NEW = dict.fromkeys(["new_password1", "new_password2"], "another long one")


def sign_in(username, password=PASSWORD, address="127.0.0.1", **headers):
    form = {"username": username, "password": password}
    return Client(REMOTE_ADDR=address).post("/accounts/login/", form, headers=headers).status_code


def lock_out(username):
    guesses = [sign_in(username, "a guess", x_forwarded_for=f"127.0.1.{n}") for n in range(5)]
    assert guesses == [WRONG] * 4 + [LOCKED_OUT]


@pytest.fixture
def script_of(client_of):
    def with_token(user):
        client = client_of(None)
        client.credentials(HTTP_AUTHORIZATION=f"Token {new_token(user)}")
        user.refresh_from_db()
        assert gets_in(client)
        return client

    return with_token


def gets_in(client):
    return {200: True, 401: False}[client.get("/api/projects/").status_code]


def test_guessing_shuts_out_one_name_at_one_address_for_five_minutes(ann, bob):
    lock_out("ann")
    assert sign_in("bob") == sign_in("ann", address="127.0.0.2") == SIGNED_IN
    for minutes, outcome in [(4, LOCKED_OUT), (1, SIGNED_IN)]:
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))
        assert sign_in("ann") == outcome


def test_another_spelling_of_the_name_brings_no_more_guesses(ann):
    lock_out("ann")
    assert sign_in(" ann ") == sign_in("\N{FULLWIDTH LATIN SMALL LETTER A}nn") == LOCKED_OUT


def test_the_throttle_tells_nobody_which_names_exist_and_keeps_no_password(transactional_db):
    lock_out("nobody")
    assert sign_in("n" * 1000) == sign_in("no\0body") == WRONG
    assert "a guess" not in str(list(AccessAttempt.objects.values()))


def test_a_password_link_lets_in_someone_who_is_locked_out(ann, client_of):
    lock_out("ann")
    guest = client_of(None)
    guest.post(guest.get(password_link(ann)).url, NEW, "multipart")
    assert gets_in(guest)


def test_a_token_is_not_stored(ann):
    assert new_token(ann) not in str(list(User.objects.values()))


def test_a_token_is_ended_by_its_owner_an_admin_or_a_newer_one(ann, admin, script_of, client_of):
    for end in (
        lambda: client_of(ann).delete("/api/token/"),
        lambda: client_of(admin).delete("/api/users/ann/token/"),
        lambda: client_of(ann).post("/api/token/"),
    ):
        script = script_of(ann)
        end()
        assert not gets_in(script)


def test_a_new_password_ends_the_token_and_the_other_sessions(ann, script_of, client_of):
    script, here, elsewhere = script_of(ann), client_of(ann), client_of(ann)
    here.post("/accounts/", NEW | {"old_password": PASSWORD}, "multipart")
    assert list(map(gets_in, [here, elsewhere, script])) == [True, False, False]
    script = script_of(ann)
    set_password(ann, "set by an admin")
    assert not gets_in(here) and not gets_in(script)


def test_what_deactivating_ended_does_not_come_back(ann, bob, script_of, client_of):
    script, session, others = script_of(ann), client_of(ann), client_of(bob)
    change_user(ann, is_active=False)
    assert b"no longer works" in client_of(None).get(password_link(ann), follow=True).content
    change_user(ann, is_active=True)
    assert list(map(gets_in, [script, session, others])) == [False, False, True]
