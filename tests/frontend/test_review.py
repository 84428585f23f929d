"""The review screen's keys and what they show."""

import pytest
from playwright.sync_api import expect

from annotation.models import Revision
from annotation.samples.sampling import draw_sample
from tests.builders import (
    features,
    load,
    text_of,
)
from tests.frontend.conftest import all_stored, intercept, on_show, press


@pytest.fixture
def page(project, ann, page_of):
    page = page_of(ann)
    page.wait_for_selector("[data-question-id]")
    return page


def test_enter_accepts_and_one_word_is_fixed_without_a_mouse(page, project):
    accepted = on_show(page)
    press(page, "Enter")
    fixed = on_show(page)
    press(page, "q", "Backspace", "Backspace")
    page.keyboard.type("blu sbafata?")
    expect(page.locator("#question-diff del")).to_have_text(fixed[1:])
    expect(page.locator("#question-diff ins")).to_have_text("blu sbafata")
    press(page, "Enter")
    all_stored(page)
    assert text_of(project, accepted).revised_question == text_of(project, accepted).silver_question
    assert text_of(project, fixed).revised_question == "Di che colore è la tazza blu sbafata?"
    expect(page.locator("#progress-text")).to_have_text("2 of 6 in the project")
    expect(page.locator("#recent .badge")).to_have_text(["saved", "saved"])


def test_the_agreeing_form_is_filled_in_and_one_key_goes_through_the_others(page, project):
    first, answer = on_show(page), page.locator("[name=answer]")
    masculine = text_of(project, first).silver_answer
    feminine = f"{masculine[:-1]}a"
    expect(page.locator("[name=answer].filled-in")).to_have_value(feminine)
    expect(page.locator("#answer-reason")).to_have_text("Agrees with “la tazza”")
    press(page, "e")
    expect(answer).to_have_value(masculine)
    press(page, "e", "e", "e")
    expect(answer).to_have_value(feminine)
    page.fill("[name=question]", "Di che colore è il bicchiere?")
    expect(answer).to_have_value(masculine)
    page.fill("[name=question]", "Di che colore sono le tazze?")
    expect(page.locator("#answer-reason")).to_have_text("Agrees with “le tazze”")
    assert answer.input_value() in ("bianche", "nere", "rosse")
    press(page, "Escape", "r", "Enter")
    all_stored(page)
    stored = text_of(project, first)
    assert (stored.revised_answer, stored.canonical) == (feminine, masculine)


def test_the_enter_of_an_input_method_a_held_key_and_alt_keys_do_nothing(page):
    first = on_show(page)
    for event in (
        {"key": "Enter", "isComposing": True},
        {"key": "Enter", "keyCode": 229},
        {"key": "Enter", "repeat": True},
        {"key": "s", "altKey": True},
    ):
        page.dispatch_event("body", "keydown", event)
    assert on_show(page) == first
    page.dispatch_event("body", "keydown", {"key": "ы", "code": "KeyS"})
    assert on_show(page) != first


def test_the_answer_completes_from_the_vocabulary_only_when_asked(page):
    page.wait_for_load_state("networkidle")
    press(page, "a", "R", "O")
    expect(page.locator("#completions li")).to_have_text(["rosso"])
    expect(page.locator("[name=answer]")).to_have_value("RO")
    press(page, "ArrowDown")
    expect(page.locator("[name=answer]")).to_have_value("rosso")
    expect(page.locator("[name=answer]")).to_have_attribute("lang", "it")


def test_empty_text_is_not_saved(page):
    first = on_show(page)
    press(page, "a", "Delete", "Enter")
    expect(page.locator("#editor-error")).to_contain_text("answer cannot be empty")
    assert on_show(page) == first


def test_going_back_corrects_a_save_and_undo_withdraws_it(page, project):
    first = on_show(page)
    press(page, "Enter", "b", "a", "x", "Enter")
    all_stored(page)
    assert text_of(project, first).revised_answer == "x"
    press(page, "b", "Enter", "u")
    all_stored(page)
    assert (on_show(page), text_of(project, first).state, Revision.objects.count()) == (
        first,
        "silver",
        2,
    )


def test_flagging_and_skipping_lead_to_an_end_that_says_what_is_left(page, project):
    flagged = on_show(page)
    press(page, "f", "2", "?", "Enter", "b", "Enter")
    skipped = on_show(page)
    press(page, "s", "Enter", "Enter", "Enter", "Enter")
    expect(page.get_by_role("heading", name="Nothing to review")).to_be_visible()
    expect(page.locator("[data-question-id]")).to_have_count(0)
    page.get_by_role("button", name="Review the 1 item that you skipped").click()
    assert on_show(page) == skipped
    all_stored(page)
    revision = Revision.objects.get(item__question_id=flagged)
    assert (revision.state, revision.reason, revision.comment) == ("flagged", "photo", "?")


def test_a_photo_that_failed_to_load_comes_back(project, ann, page_of):
    page = page_of(ann, "/projects/gqa/")
    intercept(page, "**/photos/**", lambda route: route.abort())
    page.goto("/projects/gqa/review/")
    photo = page.locator("img[data-image-id]")
    expect(photo).to_have_js_property("complete", True)
    page.unroute("**/photos/**")
    press(page, "h")
    expect(photo).to_have_js_property("naturalWidth", 64)


def test_an_edit_must_be_saved_or_reset_before_a_skip_and_undo_reaches_past_skips(page, project):
    first = on_show(page)
    press(page, "Enter")
    second = on_show(page)
    press(page, "a", "x", "Escape", "s")
    assert on_show(page) == second
    press(page, "r", "s", "u")
    all_stored(page)
    assert (on_show(page), text_of(project, first).state) == (first, "silver")


def test_a_comment_can_be_typed_straight_after_the_flag_key(page):
    press(page, "f")
    page.keyboard.type("vedi 2 cani")
    press(page, "Enter")
    all_stored(page)
    assert Revision.objects.values_list("reason", "comment").get() == ("english", "vedi 2 cani")


def test_held_by_others_is_told_from_all_done(page, bob, page_of):
    expect(page_of(bob).get_by_role("heading", name="The rest is held by others")).to_be_visible()


def test_boxes_zoom_help_and_guidelines(project, ann, page_of):
    load(project, features=features("p1", "p2"), object_labels=b"cup\ntable")
    page = page_of(ann)
    expect(page.locator(".box")).to_have_text(["cup"])
    width = page.locator("img[data-image-id]").bounding_box()["width"]
    press(page, "h", "z")
    expect(page.locator(".box")).to_be_hidden()
    assert page.locator("img[data-image-id]").bounding_box()["width"] > 2 * width
    press(page, "?")
    expect(page.get_by_text("Undo your last save")).to_be_visible()
    press(page, "Escape", "g")
    expect(page.get_by_text("Adjectives and participles agree")).to_be_visible()
    press(page, "Enter")
    assert not Revision.objects.exists()


def test_review_these_serves_a_search_and_goes_on_after_a_reload(project, ann, page_of):
    draw_sample(project.splits.get(), 1)
    page = page_of(ann, "/projects/gqa/items/?answer=NERO")
    page.get_by_role("link", name="Review these").click()
    first = on_show(page)
    press(page, "Enter")
    all_stored(page)
    page.reload()
    assert {first, on_show(page)} == {"q1", "q4"}
    assert Revision.objects.get().route == "search"


def test_a_correction_is_offered_on_the_next_items_and_one_key_takes_it(page, project):
    first = on_show(page)
    page.fill("[name=question]", f"Di che colore è la scodella {first[1:]}?")
    press(page, "Enter")
    second = on_show(page)
    expect(page.locator("#offers ins")).to_have_text("scodella")
    press(page, "t", "Enter")
    all_stored(page)
    assert text_of(project, second).revised_question == f"Di che colore è la scodella {second[1:]}?"


def test_a_check_warns_while_typing_and_can_be_dismissed(page, project):
    first = on_show(page)
    press(page, "q", "Backspace")
    expect(page.locator("#findings li")).to_contain_text(["question mark"])
    press(page, "Escape", "d")
    expect(page.locator("#findings li")).to_have_count(0)
    press(page, "Enter")
    all_stored(page)
    assert text_of(project, first).state == "gold"
