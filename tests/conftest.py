"""The fixed cast: an admin, a reviewer, the annotators ann and bob, and an outsider."""

import gc
import os
import shutil

import pytest
from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.db.models.signals import post_migrate
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from annotation import catalogue
from annotation.administration.accounts import add_user
from annotation.administration.projects import create_project
from annotation.catalogue import standings
from annotation.corrections import lessons
from backend.bootstrap import load_jobs
from tests import builders
from tests.installation import installed

PASSWORD = "a long password"

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db", "vaglio", "unused_vaglio", "gqa"} & set(item.fixturenames):
            item.add_marker("database")
    yield
    if "PYTEST_XDIST_WORKER" in os.environ:
        # The longest first, or one process would end on them alone.
        items.sort(key=lambda item: not item.get_closest_marker("slow"))


def pytest_collection_finish():
    # Otherwise the collector walks through every module, torch's too, again and again.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    strict = os.environ.get("VAGLIO_TEST_NO_SKIPS")
    if strict and report.skipped and "no CUDA device" not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"This test may not skip here. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Empties the tables quickly after each test: TRUNCATE makes new files for all of them."""

    def delete_rows(operations, style, tables, **options):
        return [f'DELETE FROM "{table}"' for table in tables]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(connection.ops), "sql_flush", delete_rows)
        # They only make Django's permissions and content types again, which nothing reads.
        patch.setattr(post_migrate, "receivers", [])
        post_migrate.sender_receivers_cache.clear()
        yield


@pytest.fixture
def empty_project(transactional_db):
    load_jobs()
    for kept in (catalogue._kept, standings._kept, lessons._kept):
        kept.clear()  # or dropping an earlier test's project would count among the queries
    yield create_project("gqa")
    cache.clear()
    for folder in ("imports", "releases", "runs", "scores", "kept", "tunings", "uploads"):
        shutil.rmtree(settings.HOME / folder, ignore_errors=True)


@pytest.fixture
def project(empty_project):
    """Six translated test items, q1 to q6, about the photos p1 and p2."""
    builders.load(
        empty_project,
        source=builders.english(),
        target=builders.italian(),
        images=builders.photos("p1", "p2"),
    )
    return empty_project


def _member(name, role):
    @pytest.fixture(name=name)
    def person(empty_project):
        return add_user(name, role, PASSWORD, [empty_project])

    return person


_admin = _member("admin", "admin")
_reviewer = _member("reviewer", "reviewer")
_ann = _member("ann", "annotator")
_bob = _member("bob", "annotator")


@pytest.fixture
def outsider(empty_project):
    return add_user("outsider", "reviewer", PASSWORD, [create_project("other", "de")])


@pytest.fixture
def client_of():
    def signed_in(user):
        client = APIClient()
        client.default_format = "json"
        if user:
            client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def vaglio(tmp_path):
    with installed(tmp_path / "home") as installation:
        yield installation


@pytest.fixture
def unused_vaglio(tmp_path):
    """With no home and no tables yet."""
    with installed(tmp_path / "home", migrated=False) as installation:
        yield installation
