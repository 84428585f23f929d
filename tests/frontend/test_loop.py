import json
import re
import shutil

from playwright.sync_api import expect

from annotation.formats.gqa import lxmert_record
from tests.builders import (
    features,
    file_of,
    photos,
    scratch,
)
from tests.frontend.conftest import all_stored, on_show
from tests.translation_worker.tiny_marian import EXAMPLES, shared_folder


def tab(page, *names):
    for bar, name in zip(("Project", "Section"), names, strict=False):
        page.get_by_role("navigation", name=bar).get_by_role("link", name=name).click()


def run_job(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    page.wait_for_url(re.compile(r"/jobs/\d+/"))
    expect(page.locator("h1 .badge")).to_have_text(re.compile("done|failed"), timeout=180_000)
    assert page.locator("h1 .badge").text_content() == "done", page.inner_text("main")


def test_the_whole_loop_runs_in_a_browser_through_real_workers(vaglio, open_browser):
    vaglio.serve()
    page = open_browser(vaglio.url, "admin", vaglio.first_password())
    page.get_by_label("Name", exact=True).fill("loop")
    page.get_by_role("button", name="Create project").click()

    image_ids = [f"{split}{n}" for split in ("train", "testdev") for n in range(3)]
    shutil.copy(features(*image_ids), vaglio.home / "inbox")
    for split in ("train", "testdev"):
        tab(page, "Data")
        records = [
            lxmert_record(f"{split}-{n}", f"{split}{n % 3}", *example[:2])
            for n, example in enumerate(EXAMPLES)
        ]
        page.locator("#import [name=split]").fill(split)
        page.get_by_label("English questions", exact=True).set_input_files(file_of(records))
        page.get_by_label("Photos", exact=True).set_input_files(
            shutil.make_archive(scratch() / "photos", "zip", photos(*image_ids))
        )
        page.get_by_label("Region features from the inbox").select_option("features.tsv")
        run_job(page, "Import")

    tab(page, "Data", "Translation")
    page.get_by_label("Model name or folder").fill(str(shared_folder()))
    run_job(page, "Translate")

    tab(page, "Review")
    question_id = on_show(page)
    split, number = question_id.split("-")
    _, _, question, answer = EXAMPLES[int(number)]
    expect(page.locator("[name=question]")).to_have_value(question)
    expect(page.locator("[name=answer]")).to_have_value(answer)
    expect(page.locator("img[data-image-id]")).to_have_js_property("naturalWidth", 64)
    page.fill("[name=question]", "Cos'è, perché?")
    page.keyboard.press("Enter")
    assert on_show(page) != question_id
    all_stored(page)

    tab(page, "Data", "Releases")
    run_job(page, "Cut a release")
    tab(page, "Models")
    run_job(page, "Train")
    page.get_by_role("link", name="Go on to job").click()
    page.get_by_role("link", name="See the results").click(timeout=180_000)
    expect(page.locator("table").first).to_contain_text("run 1", ignore_case=True)
    tab(page, "Models")
    page.locator("#evaluate [name=against]").select_option("silver")
    run_job(page, "Score")
    expect(page.locator(".figures dd")).to_have_text(
        re.compile(rf"\d+\.\d\d% \d+ of {len(EXAMPLES)};")
    )

    tab(page, "Data", "Releases")
    with page.expect_download() as download:
        page.get_by_role("link", name="testdev_gold.json").click()
    assert json.loads(download.value.path().read_bytes()) == [
        lxmert_record(question_id, f"{split}{int(number) % 3}", "Cos'è, perché?", answer)
    ]
