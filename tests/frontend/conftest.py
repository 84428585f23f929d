import os
import threading

import pytest
from django.core.signals import request_finished, request_started
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.conftest import PASSWORD
from tests.installation import eventually

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    executable = needs.chromium()
    # Playwright keeps an event loop running, which Django takes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)
    del os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"]


def sign_in(page, username, password=PASSWORD):
    page.goto("/accounts/login/")
    page.fill("[name=username]", username)
    page.fill("[name=password]", password)
    with page.expect_navigation():
        page.keyboard.press("Enter")


@pytest.fixture
def new_page(browser):
    """A page in a browser profile of its own. A script error fails the test."""
    contexts, errors = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(base_url=url, **options))
        contexts[-1].on("weberror", lambda event: errors.append(event.error))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def open_browser(new_page):
    def signed_in(url, username, password=PASSWORD, **options):
        page = new_page(url, **options)
        sign_in(page, username, password)
        return page

    return signed_in


@pytest.fixture
def requests_ended():
    """The tables must not be emptied under a request that a closed page left behind."""
    running = set()

    def started(**_):
        running.add(threading.current_thread())

    def finished(**_):
        running.discard(threading.current_thread())

    request_started.connect(started)
    request_finished.connect(finished)
    yield
    eventually(
        lambda: not any(thread.is_alive() for thread in running - {threading.current_thread()})
    )
    request_started.disconnect(started)
    request_finished.disconnect(finished)


@pytest.fixture
def page_of(live_server, empty_project, requests_ended, new_page, client_of):
    """Signed in by a cookie, which spares each test two pages."""

    def visit(user, path="/projects/gqa/review/", **options):
        page = new_page(live_server.url, **options)
        session = client_of(user).cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
        page.goto(path)
        return page

    return visit


def intercept(page, pattern, handler, **options):
    """`page.route` returns before a busy page has heard of it, and requests then get through."""
    page.route("**/intercepted", lambda route: route.fulfill(status=204))
    eventually(lambda: page.evaluate("async () => (await fetch('/intercepted')).status === 204"))
    page.route(pattern, handler, **options)


def on_show(page):
    return page.locator("[data-question-id]").get_attribute("data-question-id")


def all_stored(page):
    expect(page.locator("#outbox-state")).to_have_text("All saves are stored")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
