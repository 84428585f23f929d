"""Importing a table in the browser."""

from playwright.sync_api import expect

from annotation.jobs.running import run_delivered
from annotation.models import Job
from tests.builders import file_of, text_of

TABLE = "Our translations\nID;Foto;Domanda;Risposta\n007;p1;È <b>rosso</b>?;sì\n"


def test_an_admin_says_which_column_is_which(empty_project, admin, page_of):
    page = page_of(admin, "/projects/gqa/data/")
    page.fill("[name=split]", "testdev")
    page.set_input_files("[name=target]", file_of(b"Citt\xe0;" + TABLE.encode(), "old.csv"))
    expect(page.get_by_role("alert")).to_contain_text("old.csv: line 1: it is not UTF-8")
    page.set_input_files("[name=target]", file_of(TABLE.encode(), "mine.csv"))
    expect(page.locator(".preview td")).to_have_text(["007", "p1", "È <b>rosso</b>?", "sì"])
    expect(page.locator("[name=target_question_id_column]")).to_have_value("ID")
    for column, heading in {
        "image_id": "Foto",
        "question": "Domanda",
        "answer": "Risposta",
    }.items():
        page.select_option(f"[name=target_{column}_column]", heading)
    with page.expect_navigation():
        page.get_by_role("button", name="Import", exact=True).click()
    run_delivered(Job.objects.get().pk)
    assert text_of(empty_project, "007").silver_question == "È <b>rosso</b>?"
