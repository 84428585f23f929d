import re

from playwright.sync_api import expect

from annotation.administration.projects import change_settings
from annotation.jobs.running import run_delivered
from annotation.models import Job
from tests.builders import changed, load, text_of
from tests.translation_worker.test_tasks import SOURCE, TARGET
from tests.translation_worker.tiny_marian import shared_folder

PAGE = "/projects/gqa/translation/"


def test_an_admin_translates_answers_adopts_another_translation_and_draws_an_audit(
    empty_project, admin, page_of
):
    project = change_settings(empty_project, translation_model=str(shared_folder()))
    in_english = TARGET[0] | {"label": SOURCE[0]["label"]}
    load(project, "train", source=SOURCE[:1], target=[in_english])
    load(project, "test", source=SOURCE[1:3], target=[changed(TARGET[1], "<b>Vecchia?"), TARGET[2]])
    page = page_of(admin, PAGE)

    def run_job(button):
        page.get_by_role("button", name=button).click()
        page.wait_for_url(re.compile(r"/jobs/\d+/"))
        run_delivered(Job.objects.first().pk)

    run_job("Translate the answers")
    expect(page.locator(".figures")).to_contain_text("1 of 1, yes and no aside")
    page.goto(PAGE)
    expect(page.get_by_role("button", name="Translate the answers")).to_have_count(0)

    run_job("Translate again")
    page.get_by_role("link", name="See what would change").click()
    expect(page.locator(".changes del")).to_have_text("<b>Vecchia")
    run_job("Adopt")
    assert text_of(project, "q01").silver_question == TARGET[1]["sent"]

    page.goto(PAGE)
    page.get_by_role("button", name="Draw an audit").click()
    expect(page.locator("#quality .note")).to_contain_text("2 not validated yet")
