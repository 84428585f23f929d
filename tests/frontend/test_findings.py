"""Warnings on the review screen, and the Risk page."""

import pytest
from playwright.sync_api import expect

from annotation.jobs.running import run_delivered
from annotation.risk.scoring import order_scoring
from tests.builders import english, italian, load, lxmert_record, run, text_of
from tests.frontend.conftest import all_stored, on_show


@pytest.fixture
def project(empty_project):
    load(empty_project, source=english(1), target=italian(1))
    return empty_project


def test_a_warning_comes_while_typing_is_dismissed_for_good_and_blocks_nothing(
    project, ann, page_of
):
    page = page_of(ann)
    page.wait_for_selector("[data-question-id]")
    warnings = page.locator("#findings li")
    page.fill("[name=question]", "🙂 Di che colore è la tazza 1 <b>")
    expect(warnings).to_have_count(1)
    expect(warnings.locator("mark")).to_have_text("<b>")
    page.context.set_offline(True)
    page.keyboard.type(".")
    expect(warnings).to_have_count(0)
    page.context.set_offline(False)
    page.keyboard.type(".")
    expect(warnings).to_contain_text("The question mark is missing.")
    warnings.get_by_role("button", name="Dismiss").click()
    expect(warnings).to_have_count(0)
    with page.expect_response("**/findings/"):
        page.reload()
    page.fill("[name=answer]", "")
    expect(warnings).to_contain_text(["empty"])
    expect(warnings).to_have_count(1)
    page.fill("[name=answer]", "bianca")
    page.keyboard.press("Enter")
    all_stored(page)
    assert text_of(project, "q1").revised_question.endswith("<b>..")
    assert page.evaluate("localStorage.length") == 0


def test_the_risk_page_scores_and_leads_to_a_checks_hits(project, reviewer, page_of):
    page = page_of(reviewer, "/projects/gqa/risk/")
    page.get_by_role("button", name="Score now").click()
    expect(page.get_by_role("button", name="Score now")).to_be_disabled()
    run_delivered(project.jobs.get(kind="check").pk)
    page.get_by_role("row", name="Does not agree").get_by_role("link").click()
    expect(page.locator(".item-rows li")).to_have_count(1)


def test_riskiest_first_keeps_to_the_split_that_the_risk_page_shows(project, reviewer, page_of):
    source = [lxmert_record("t1", "p", "Is it a cup?", "yes")]
    load(project, "train", source=source, target=[lxmert_record("t1", "p", "È una tazza?", "si")])
    run(order_scoring(project))
    page = page_of(reviewer, "/projects/gqa/risk/?split=train")
    page.get_by_role("link", name="Review riskiest first").click()
    assert on_show(page) == "t1"
    page.keyboard.press("Enter")
    expect(page.get_by_text("None of these items is left")).to_be_visible()
