"""Nothing that an annotator typed is lost, or stored twice."""

import json
from collections import Counter

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import Error, expect

from annotation.administration.accounts import add_user
from annotation.models import Revision
from annotation.samples.sampling import draw_sample
from tests import needs
from tests.builders import (
    answers,
    exported,
    file_of,
    italian,
    load,
    save,
    scratch,
    text_of,
)
from tests.conftest import PASSWORD
from tests.frontend.conftest import all_stored, intercept, on_show, sign_in
from tests.installation import eventually


def correct(page, answer):
    question_id = on_show(page)
    page.fill("[name=answer]", answer)
    page.keyboard.press("Enter")
    return question_id


def stored():
    return sorted(Revision.objects.values_list("item__question_id", "answer", "author__username"))


def test_corrections_made_offline_arrive_once_after_a_reload(project, ann, page_of):
    page = page_of(ann)
    on_show(page)
    intercept(page, "**", lambda route: route.abort("internetdisconnected"))
    made = [(correct(page, answer), answer, "ann") for answer in ("una", "due", "tre")]
    expect(page.locator("#recent .badge")).to_have_text(["waiting"] * 3)
    with pytest.raises(Error, match="ERR_INTERNET_DISCONNECTED"):
        page.reload()
    page.wait_for_function("location.protocol === 'chrome-error:'")
    assert stored() == []
    page.unroute("**")
    page.goto("/projects/gqa/review/")
    assert on_show(page) not in [question_id for question_id, *_ in made]
    all_stored(page)
    assert stored() == sorted(made)


def test_a_save_that_the_server_has_counted_but_not_confirmed_counts_once(project, ann, page_of):
    page = page_of(ann)
    on_show(page)
    unanswered = []
    intercept(page, "**/revisions/", lambda route: unanswered.append(route.fetch()))
    correct(page, "una")
    eventually(lambda: page.wait_for_timeout(20) or unanswered)
    page.keyboard.type("sssss")  # skipping asks the server how things stand
    expect(page.locator("[data-action=unskip]")).to_contain_text("the 5 items")
    expect(page.locator("#progress-text")).to_have_text("1 of 6 in the project")


def test_a_save_whose_answer_was_lost_is_stored_once(project, ann, page_of):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = page_of(ann)
    intercept(page, "**/revisions/", lose_the_answer, times=2)
    question_id = correct(page, "una")
    all_stored(page)
    assert stored() == [(question_id, "una", "ann")]


def test_a_portals_page_does_not_pass_for_a_confirmation(project, ann, page_of):
    page = page_of(ann)
    intercept(
        page, "**/revisions/", lambda route: route.fulfill(body="<h1>Hotel wifi</h1>"), times=1
    )
    question_id = correct(page, "una")
    all_stored(page)
    assert stored() == [(question_id, "una", "ann")]


def test_a_half_typed_edit_survives_a_reload(project, ann, page_of):
    page = page_of(ann)
    correct(page, "una")
    question_id = on_show(page)
    page.keyboard.press("q")
    page.keyboard.type(" a met")
    page.reload()
    assert on_show(page) == question_id
    assert page.input_value("[name=question]").endswith("? a met")


def test_an_outbox_waits_through_an_ended_sign_in_for_its_own_user(project, ann, bob, page_of):
    page = page_of(ann)
    on_show(page)
    Session.objects.all().delete()
    question_id = correct(page, "sua")
    expect(page.get_by_role("link", name="Sign in again as ann")).to_be_visible()

    other_tab = page.context.new_page()
    sign_in(other_tab, "bob")
    with page.expect_response(lambda response: response.url.endswith("/revisions/")) as retried:
        pass
    assert (retried.value.status, stored()) == (401, [])
    sign_in(other_tab, "ann")
    all_stored(page)
    expect(page.locator("#outbox-signed-out")).to_be_hidden()
    assert stored() == [(question_id, "sua", "ann")]


@pytest.mark.parametrize(
    ("choice", "outcome"), [("Keep mine", ("disputed", "mia")), ("Discard mine", ("gold", "sua"))]
)
def test_a_stale_save_shows_both_texts_even_after_a_reload(
    project, ann, bob, page_of, choice, outcome
):
    page = page_of(ann)
    save(project, bob, on_show(page), answer="sua")
    question_id = correct(page, "mia")
    expect(page.locator("#recent .badge")).to_have_text("needs you")
    page.reload()
    page.get_by_role("button", name="Look at it").click()
    expect(page.locator("#problem .answer")).to_have_text(["mia", "sua"])
    page.get_by_role("button", name=choice).click()
    all_stored(page)
    assert (
        text_of(project, question_id).state,
        text_of(project, question_id).revised_answer,
    ) == outcome


def test_two_tabs_do_not_serve_one_item_twice_or_drop_each_others_drafts(project, ann, page_of):
    one = page_of(ann)
    other = one.context.new_page()
    other.goto(one.url)
    assert on_show(other) == on_show(one)
    saved = correct(one, "una")
    expect(other.locator("[data-question-id]")).not_to_have_attribute("data-question-id", saved)
    one.fill("[name=answer]", "a met")
    other.keyboard.press("Enter")
    all_stored(other)
    one.reload()
    expect(one.locator("[name=answer]")).to_have_value("a met")


def test_a_discarded_save_is_not_shown_as_saved(project, ann, bob, page_of):
    page = page_of(ann)
    save(project, bob, on_show(page), answer="sua")
    correct(page, "mia")
    page.get_by_role("button", name="Look at it").click()
    page.get_by_role("button", name="Discard mine").click()
    expect(page.locator("#recent li")).to_have_count(0)


def test_work_goes_on_while_the_server_is_killed_and_restarted(vaglio, open_browser):
    vaglio("import", "gqa", "--split", "testdev", "--target", file_of(italian()))
    server = vaglio.serve("--no-workers")
    page = open_browser(vaglio.url, "admin", vaglio.first_password())
    page.goto("/projects/gqa/review/")
    made = {correct(page, "prima"): "prima"}
    all_stored(page)
    server.kill()
    server.wait()
    made[correct(page, "dopo")] = "dopo"
    expect(page.locator("#outbox-offline")).to_be_visible()
    vaglio.serve("--no-workers")
    all_stored(page)
    out = scratch()
    vaglio("export", "gqa", "--out", out)
    assert answers(json.loads((out / "testdev_gold.json").read_bytes())) == made
    assert vaglio("stats", "gqa")["splits"]["testdev"]["revisions"] == 2


# Types a correction and presses Enter whenever an item is on show and few saves are waiting.
ANNOTATE = """() => {
  window.served = [];
  // Every item is corrected here, and hints for all of them would only slow the test.
  for (const id of ["offers", "findings"]) document.getElementById(id).dataset.url = "data:,";
  // Nobody looks, and drawing twenty screens would take a third of the time.
  document.body.style.display = "none";
  setInterval(() => {
    const id = document.querySelector("[data-question-id]")?.dataset.questionId;
    if (!id || localStorage.length > 2) return;
    served.push(id);
    const field = document.querySelector("[name=answer]");
    field.value = `fix ${id}`;
    field.dispatchEvent(new Event("input", {bubbles: true}));
    field.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
  }, 200);
}"""


@pytest.mark.slow
@pytest.mark.once  # test_leases.py runs the same race through the API on both databases
def test_twenty_browsers_finish_a_sample_with_nothing_lost_or_served_twice(empty_project, page_of):
    data = needs.real_data()
    load(empty_project, source=data / "en/testdev.json.gz", target=data / "it/testdev.json.gz")
    sample = draw_sample(empty_project.splits.get(), 3000)
    people = [add_user(f"a{n}", "annotator", PASSWORD, [empty_project]) for n in range(20)]
    pages = [page_of(person, viewport={"width": 400, "height": 300}) for person in people]
    for page in pages:
        page.evaluate(ANNOTATE)
    eventually(lambda: pages[0].wait_for_timeout(1000) or Revision.objects.count() >= 3300, 900)
    for page in pages:
        all_stored(page)

    members = sample.members.values_list("item__question_id", "overlap")
    expected = {question_id: 1 + overlap for question_id, overlap in members}
    assert Counter(each for page in pages for each in page.evaluate("served")) == expected
    assert Counter(Revision.objects.values_list("item__question_id", flat=True)) == expected
    assert answers(exported(empty_project, "testdev_gold.json")) == {
        each: f"fix {each}" for each in expected
    }
