"""The cluster screen."""

import pytest
from playwright.sync_api import expect

from annotation.answers.rules import live_rules, set_rule
from annotation.language.senses import Rule, Sense
from tests.builders import load_pairs
from tests.frontend.conftest import all_stored, intercept, press

CLUSTERS = {
    "white": ["bianca", "bianca", "bianche", "Bianca", "bianca", "bianca"],
    "bat": ["mazza", "mazza", "mazza", "pipistrello", "pipistrello"],
    "couch": ["sofà", "sofà", "sofà", "divano"],
    "candles": ["caramella"] * 3,
    "rare": ["raro"],
}


@pytest.fixture
def page(empty_project, reviewer, page_of):
    forms = [(name, form) for name in CLUSTERS for form in CLUSTERS[name]]
    load_pairs(empty_project, [("What?", name, "Cosa?", form) for name, form in forms])
    page = page_of(reviewer, "/projects/gqa/answers/normalise/")
    expect(page.locator("#english")).to_have_text("white")
    return page


def rules_of(project):
    return {english: row.rule for english, row in live_rules(project).items()}


def test_a_cluster_is_accepted_split_picked_or_typed_and_can_be_undone(page, empty_project):
    press(page, "Enter", "d")
    page.locator("#split-values").get_by_label("pipistrello").check()
    expect(page.locator(".preview h3")).to_have_text(["2 items move", "3 items stay"])
    press(page, "Enter")
    expect(page.locator("#senses b")).to_have_text("pipistrello")
    press(page, "Enter", "2", "Enter", "a")
    page.keyboard.type("candele")
    press(page, "Enter")
    expect(page.get_by_role("heading", name="You have been through")).to_be_visible()
    all_stored(page)
    assert rules_of(empty_project) == {
        "white": Rule("bianco"),
        "bat": Rule("mazza", (Sense("form", ("pipistrello",), "pipistrello"),)),
        "couch": Rule("divano"),
        "candles": Rule("candele"),
    }
    press(page, "u")
    expect(page.locator("#english")).to_have_text("candles")
    all_stored(page)
    assert "candles" not in rules_of(empty_project)


def test_work_done_offline_survives_a_reload_and_a_stale_rule_shows_both(
    page, empty_project, admin
):
    intercept(page, "**/rules/", lambda route: route.abort())
    press(page, "3", "Enter", "2", "Enter", "a")
    page.keyboard.type("canap")
    set_rule(empty_project, admin, "bat", Rule("mazza"))
    page.reload()
    expect(page.locator("#reason")).to_have_text("You saved this.")
    press(page, "s")
    expect(page.locator("#bench [name=canonical]")).to_have_value("canap")
    page.unroute_all()
    page.get_by_role("button", name="Look at it").click()
    expect(page.locator("#problem .answer")).to_have_text(["pipistrello", "mazza"])
    page.get_by_role("button", name="Keep mine").click()
    all_stored(page)
    assert rules_of(empty_project) == {"white": Rule("bianco"), "bat": Rule("pipistrello")}
