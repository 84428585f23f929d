"""The Fixes page, as a reviewer uses it."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.corrections.glossary import Term, glossary_terms
from tests.builders import english, italian, load, save

NEW = "<b>scodella</b>"


def assert_usable(page):
    violations = Axe().run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def click_and_load(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def test_a_reviewer_applies_a_fix_with_exceptions_changes_it_and_undoes_it(
    project, ann, reviewer, page_of
):
    load(project, source=english(34, 10), target=italian(34, 10))
    for number in (1, 2):
        save(project, ann, f"q{number}", question=f"Di che colore è la {NEW} {number}?")
    page = page_of(reviewer, "/projects/gqa/fixes/", viewport={"width": 360, "height": 800})
    expect(page.locator("#recurring ins")).to_have_text(NEW)
    expect(page.locator("#recurring")).to_contain_text("38 silver items")
    page.get_by_role("link", name="Preview").click()
    expect(page.locator(".previews del").first).to_have_text("tazza")
    assert_usable(page)
    page.get_by_label("Change item q3", exact=True).uncheck()
    page.get_by_role("link", name="Next").click()
    page.get_by_label("Change item q43").uncheck()
    page.get_by_text("Make it a glossary term").click()
    click_and_load(page, "Add to the glossary")
    expect(page.locator("#apply")).to_contain_text("38 silver items, with 2 exceptions")
    click_and_load(page, "Apply as a rule")
    assert project.fix_rules.get().exceptions == ["q3", "q43"]
    assert glossary_terms(project) == [Term("cup", NEW, ("tazza",))]
    assert_usable(page)

    page.get_by_role("link", name="Preview").click()
    page.get_by_label("Change item q3", exact=True).check()
    page.get_by_role("link", name="Next").click()
    page.get_by_label("Change item q43").check()
    click_and_load(page, "Apply as a rule")
    assert project.fix_rules.get(version=2).exceptions == []
    click_and_load(page, "Undo")
    expect(page.locator("#rules .badge")).to_have_text(["undone", "live"])
    click_and_load(page, "Remove")
    assert glossary_terms(project) == []


def test_a_fix_that_cannot_be_previewed_says_why_and_keeps_what_was_typed(
    project, reviewer, client_of
):
    asked = {"field": "question", "english": "cup", "old": "tazza", "new": "tazza"}
    page = client_of(reviewer).get("/projects/gqa/fixes/preview/", asked).text
    assert "The new wording is the same as the old." in page
    assert 'value="cup"' in page
