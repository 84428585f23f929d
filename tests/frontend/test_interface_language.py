"""The annotators' screens in Italian, and with other keyboards."""

import re
import uuid
from html.parser import HTMLParser

import pytest
from babel.messages.checkers import python_format
from playwright.sync_api import expect

from annotation.administration.projects import change_settings
from annotation.models import Revision
from annotation.risk.scoring import order_scoring
from annotation.samples.sampling import draw_sample
from frontend.interface_texts import compiled, po_paths, untranslated, updated, written
from tests.builders import english, italian, load, load_pairs, run, save_blind, text_of
from tests.frontend.conftest import on_show, press
from tests.sentences import rows

ITALIAN = {"Accept-Language": "it-IT,it;q=0.9,en;q=0.8"}
SAME_IN_BOTH = {"vaglio", "account", "password", "silver", "gold", "test", "esc", "utc"}
OUR_DATA = {"gqa", "testdev", "admin", "ann", "bob", "target", "json", "gqa-it", "import"}


class Texts(HTMLParser):
    """What a person reads or hears on a page, apart from text that names its own language."""

    def __init__(self, page):
        super().__init__()
        self.found, self._skipping = set(), None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        self.found |= {named.get(name) or "" for name in ("aria-label", "placeholder", "title")}
        if tag in ("script", "code", "bdi", "em") or (
            "lang" in named and tag not in ("html", "input")
        ):
            self._skipping = self._skipping or tag

    def handle_endtag(self, tag):
        if tag == self._skipping:
            self._skipping = None

    def handle_data(self, text):
        if not self._skipping:
            self.found.add(text.strip())


@pytest.mark.parametrize("path", po_paths(), ids=lambda path: path.name)
def test_every_marked_text_is_translated_and_compiled(path):
    """If not, run `python manage.py update_interface_texts`, and fill in what it lists."""
    catalog = updated(path)
    assert untranslated(catalog) == []
    assert path.read_bytes() == written(catalog)
    assert path.with_suffix(".mo").read_bytes() == compiled(catalog)
    for message in catalog:
        python_format(catalog, message)  # raises if a translation has other places than its text


def test_the_annotators_pages_leave_nothing_in_english(project, admin, ann, bob, client_of):
    load(project, source=english(60, 7), target=italian(60, 7))
    draw_sample(project.splits.get(), overlap=1)
    save_blind(project, ann, "q1", answer="nera", seconds=2.5)
    save_blind(project, bob, "q1", answer="scura")
    save_blind(project, ann, "q2", verdict="flag", reason="photo")
    run(order_scoring(project))
    inside = ["", "review/", "items/", "items/?search=zzz", "items/?split=x", "items/?state=x"]
    inside += ["items/q1/", "items/q2/", "items/q3/", "items/none/"]
    visits = [(admin, f"/projects/gqa/{path}") for path in inside]
    visits += [(ann, "/accounts/"), (ann, "/projects/gqa/settings/"), (ann, "/nowhere/")]
    visits += [(ann, "/projects/"), (None, "/accounts/login/"), (None, "/accounts/password/a/b/")]
    for user, path in visits:
        client = client_of(user)
        plain, translated = (client.get(path, headers=each).text for each in ({}, ITALIAN))
        assert '<html lang="it">' in translated, path
        unchanged = " ".join(Texts(plain).found & Texts(translated).found).lower()
        assert set(re.findall(r"[a-z-]{3,}", unchanged)) <= SAME_IN_BOTH | OUR_DATA, path
        # A decimal comma, or a point between thousands, would break these.
        numbers = re.findall(r' (?:value|max|width|height|y|data-found)="([\d.,]+)"', translated)
        assert all(map(str.isdigit, numbers)), path


def test_the_other_pages_and_calls_stay_wholly_english(project, admin, client_of):
    client = client_of(admin)
    for path in ("/projects/gqa/team/", "/projects/gqa/answers/", "/people/"):
        page = client.get(path, headers=ITALIAN)
        assert page["Content-Language"] == "en" and '<html lang="en">' in page.text
        assert Texts(page.text).found == Texts(client.get(path).text).found
    refused = client.post("/api/projects/", {}, headers=ITALIAN)
    assert refused.json()["name"] == ["This field is required."]


def test_the_switch_overrides_the_browser_and_a_pages_calls_follow_the_page(
    project, ann, client_of
):
    client = client_of(ann)
    choice = {"language": "it", "next": "/projects/gqa/items/?page=1"}
    page = client.post("/accounts/language/", choice, format="multipart", follow=True)
    assert "<h1>Elementi</h1>" in page.text and client.cookies["django_language"]["max-age"]
    empty = {"save_id": uuid.uuid4(), "question_id": "q1", "question": "Cos'è?"}
    for language, cause in [
        ("it", "La risposta non può essere vuota."),
        ("en", "The answer cannot be empty."),
    ]:
        headers = {"X-Page-Language": language}
        refused = client.post("/api/projects/gqa/revisions/", empty, headers=headers)
        assert refused.json() == {"detail": cause}


def test_guidelines_are_translated_until_the_project_edits_them(project, ann, client_of):
    def shown():
        return client_of(ann).get("/projects/gqa/review/", headers=ITALIAN).text

    assert "Giudica la traduzione" in shown()
    change_settings(project, guidelines=project.guidelines + "\n\nBe brief.")
    assert "Judge the translation" in shown() and "Giudica" not in shown()


@pytest.mark.once
def test_an_item_is_reviewed_in_italian(project, ann, page_of):
    page = page_of(ann, locale="it-IT")
    first = on_show(page)
    expect(page.locator("#answer-reason")).to_have_text("Concorda con “la tazza”")
    page.fill("[name=question]", f"Di che colore è la tazza {first[1:]}")
    expect(page.locator("#findings")).to_contain_text("Manca il punto interrogativo.")
    page.get_by_role("button", name="Salva la correzione").click()
    expect(page.locator("#recent .badge")).to_have_text("salvato")
    expect(page.locator("#own-progress")).to_have_text(re.compile(r"Tu: 1 elemento, .* \d+,\d s"))
    assert Revision.objects.get().seconds > 0
    page.get_by_role("button", name="English").click()
    expect(page.locator("#progress-text")).to_have_text("1 of 6 in the project")


@pytest.mark.once
def test_arabic_is_reviewed_from_right_to_left_on_an_arabic_keyboard(empty_project, ann, page_of):
    load_pairs(change_settings(empty_project, language="ar"), rows("ar"))
    page = page_of(ann)
    first = on_show(page)

    def strike(key, code):
        page.dispatch_event("body", "keydown", {"key": key, "code": code})

    press(page, "Enter")
    for part in ("[name=question]", "[name=answer]", "#recent [lang=ar]"):
        expect(page.locator(part)).to_have_css("direction", "rtl")
    strike("لا", "KeyB")
    assert on_show(page) == first
    strike("؟", "Slash")
    expect(page.locator("#help")).to_be_visible()
    press(page, "Escape")
    strike("ب", "KeyF")
    page.dispatch_event("[name=reason]", "keydown", {"key": "٢", "code": "Digit2"})
    press(page, "Enter")
    expect(page.locator("#recent .badge")).to_have_text("flagged")
    assert text_of(empty_project, first).state == "flagged"
    assert Revision.objects.get(undone_by=None).reason == "photo"
