"""The pages around the review screen."""

from datetime import timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone
from playwright.sync_api import expect

from annotation.administration.projects import change_settings
from annotation.answers.rules import set_rule
from annotation.evaluation.experiments import order_evaluation
from annotation.jobs.lifecycle import enqueue
from annotation.jobs.running import run_delivered
from annotation.language.senses import Rule, Sense
from annotation.models import Job, Project
from annotation.publishing.releases import order_release
from annotation.samples.sampling import draw_sample
from tests.builders import (
    answers,
    changed,
    english,
    exported,
    italian,
    load,
    load_pairs,
    release,
    run,
    save,
    save_blind,
    text_of,
)
from tests.conftest import PASSWORD

MARKUP = "<img src=x onerror=alert(1)>"
TABS = [
    "",
    "review/",
    "items/",
    "decisions/",
    "team/",
    "data/",
    "translation/",
    "answers/?view=all",
    "answers/normalise/?view=all",
    "answers/collisions/",
    "answers/rules/",
    "risk/",
    "fixes/",
    "statistics/",
    "releases/",
    "models/",
    "models/results/",
    "models/errors/",
    "models/ask/",
    "models/features/",
    "jobs/",
    "settings/",
]


@pytest.fixture
def busy(project, ann, bob):
    """With a dispute on q1, a flag on q2, a release and a score."""
    load(
        project,
        "train",
        source=[changed(english(1, 7)[0], MARKUP)],
        target=[changed(italian(1, 7)[0], MARKUP)],
    )
    draw_sample(project.splits.get(name="testdev"), overlap=1)
    save_blind(project, ann, "q1", question=MARKUP, answer="nera", seconds=3)
    save_blind(project, bob, "q1", answer="scura")
    save_blind(project, ann, "q2", verdict="flag", reason="photo", comment=MARKUP)
    for answer in ("white", "black"):
        set_rule(project, ann, answer, Rule(MARKUP, (Sense("words", (MARKUP,), MARKUP),)))
    run(order_evaluation(project, "testdev", baseline="majority"))
    return change_settings(project, guidelines=f"**Bold** {MARKUP} [x](javascript:alert(1))")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 360)])
@pytest.mark.once
def test_every_page_is_accessible_fits_the_screen_and_keeps_text_as_text(
    busy, admin, page_of, scheme, width
):
    page = page_of(admin, color_scheme=scheme, viewport={"width": width, "height": 800})
    old = release(busy)
    save(busy, admin, "q3", question=MARKUP)
    new = release(change_settings(busy, licence=MARKUP, credit=MARKUP))
    inside = [
        *TABS,
        f"releases/{new.pk}/",
        f"releases/comparison/?old={old.pk}&new={new.pk}",
        "items/q1/",
        "items/q2/",
        "review/?split=train",
        f"jobs/{Job.objects.first().pk}/",
    ]
    outside = ["/projects/", "/people/", "/accounts/", "/accounts/login/", "/missing/"]

    def check():
        violations = Axe().run(page).response["violations"]
        serious = [
            (v["id"], v["nodes"][0]["html"])
            for v in violations
            if v["impact"] in ("serious", "critical")
        ]
        assert serious == [], page.url
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
        assert page.locator("img[src=x], a[href^=javascript]").count() == 0, page.url

    for path in [*(f"/projects/gqa/{each}" for each in inside), *outside]:
        page.goto(path)
        if "normalise" in path:
            page.wait_for_selector("#forms li")
            page.keyboard.press("d")
            page.wait_for_selector("#stays li")
            check()
            page.keyboard.press("Escape")
        if "review" in path:
            page.wait_for_selector("[data-question-id]")
            for key in "f?g":
                page.keyboard.press(key)
                check()
                page.keyboard.press("Escape")
        check()


@pytest.mark.parametrize("tab", TABS)
def test_every_page_of_an_empty_project_opens(empty_project, admin, client_of, tab):
    assert client_of(admin).get(f"/projects/gqa/{tab}").status_code == 200


@pytest.mark.parametrize("tab", TABS)
def test_no_page_asks_the_database_once_an_item(
    busy, admin, ann, client_of, tab, django_assert_max_num_queries
):
    load(busy, source=english(60, 10), target=italian(60, 10))
    for number in range(10, 50):
        save(busy, ann, f"q{number}", verdict="flag", reason="photo")
    client = client_of(admin)
    with django_assert_max_num_queries(45):
        assert client.get(f"/projects/gqa/{tab}").status_code == 200


def test_a_reviewer_picks_a_version_excludes_an_item_and_reverts(busy, reviewer, page_of):
    page = page_of(reviewer, "/projects/gqa/decisions/")
    page.get_by_role("link", name="Decide 2 items").click()
    expect(page.locator("main > section .version h3")).to_have_text(["Machine", "ann", "bob"])
    page.locator(".version", has_text="bob").get_by_role("button", name="Use this").click()
    page.wait_for_url("**/q2/")
    page.get_by_label("Why exclude it?").fill("Too dark")
    page.get_by_role("button", name="Exclude").click()
    expect(page.get_by_role("heading", name="Nothing to decide")).to_be_visible()
    assert answers(exported(busy, "testdev_gold.json")) == {"q1": "scura"}
    assert text_of(busy, "q2").state == "excluded"

    page.goto("/projects/gqa/items/q1/")
    with page.expect_navigation():
        page.locator(".history li", has_text="ann").get_by_role(
            "button", name="Revert to this"
        ).click()
    assert text_of(busy, "q1").revised_answer == "nera"
    page.get_by_role("button", name="Revert to unvalidated").click()
    expect(page.locator("h1 .badge")).to_have_text("silver")


def test_a_persons_work_is_reverted_from_the_team_page(busy, reviewer, page_of):
    page = page_of(reviewer, "/projects/gqa/team/")
    page.get_by_label("Revert the work of").select_option("ann")
    page.get_by_label("Since (UTC)").fill("2020-01-01T00:00")
    page.get_by_role("button", name="Revert").click()
    expect(page.get_by_text("reviewer reverted 2 saves by ann")).to_be_visible()
    assert text_of(busy, "q1").state == "gold"
    with page.expect_navigation():
        page.get_by_role("button", name="Bring back").click()
    assert text_of(busy, "q1").state == "disputed"


def test_an_admin_draws_a_sample_changes_settings_and_invites_someone(
    project, admin, page_of, new_page
):
    page = page_of(admin, "/projects/gqa/")
    page.get_by_role("link", name="Next: Draw a sample").click()
    page.get_by_label("Items", exact=True).fill("60")
    page.get_by_role("button", name="Draw a sample").click()
    expect(page.get_by_role("alert")).to_contain_text("1 to 6 items, not 60")
    page.get_by_label("Items", exact=True).fill("")
    page.get_by_role("button", name="Draw a sample").click()
    expect(page.get_by_text("0 of 6 gold")).to_be_visible()

    page.goto("/projects/gqa/settings/")
    for prefix in (">>x<< ", ">>ita<< "):
        page.get_by_label("Prefix from English").fill(prefix)
        with page.expect_navigation():
            page.get_by_role("button", name="Save settings").click()
    assert Project.objects.get().translation_prefix == ">>ita<< "

    page.goto("/people/")
    page.get_by_label("Username").fill("cleo")
    page.get_by_role("button", name="Make an invitation link").click()
    link = page.input_value(".secret")
    page = new_page(link)
    page.goto(link)
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Next: Review items")).to_be_visible()


def test_an_admin_sets_a_licence_and_sees_what_differs_between_releases(
    project, admin, page_of, monkeypatch
):
    monkeypatch.setattr("annotation.publishing.comparing.AT_ONCE_BYTES", 0)
    release(project)
    page = page_of(admin, "/projects/gqa/releases/")
    page.locator("summary").click()
    page.get_by_label("Licence of the data").fill("CC BY 4.0")
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()
    save(project, admin, "q2", question="Di che tinta è la tazza 2?")
    release(project)
    page.reload()
    expect(page.get_by_label("Data card")).to_contain_text("Licence of this data: CC BY 4.0")
    page.get_by_role("button", name="Compare item by item").click()
    page.get_by_role("button", name="Compare them").click()
    expect(page.get_by_text("No worker is running")).to_be_visible()
    run_delivered(Job.objects.first().pk)
    expect(page.locator(".changes :is(del, ins)")).to_have_text(["colore", "tinta"])


def test_an_import_is_undone_from_its_job(project, admin, page_of):
    page = page_of(admin, f"/projects/gqa/jobs/{Job.objects.get().pk}/")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Undo this job").click()
    expect(page.get_by_text("This job was undone.")).to_be_visible()
    assert not project.items.exists()


def test_a_job_says_that_no_worker_runs_and_can_be_cancelled_and_retried(project, admin, page_of):
    job = enqueue(order_release(project), admin)
    page = page_of(admin, f"/projects/gqa/jobs/{job.pk}/")
    expect(page.get_by_text("No worker is running for the data queue")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Retry").click()
    expect(page.locator("h1 .badge")).to_have_text("waiting")
    now = timezone.now()
    started = now - timedelta(minutes=5)
    Job.objects.filter(pk=job.pk).update(
        state="running", done=1, total=4, stage_started_at=started, heartbeat_at=now, log="Halfway"
    )
    expect(page.get_by_text("25%, about 15 minutes left")).to_be_visible()
    expect(page.locator("pre")).to_have_text("Halfway")


def test_the_jobs_page_says_what_to_install_where_no_worker_could_help(
    project, admin, client_of, monkeypatch
):
    monkeypatch.setattr("annotation.extras.has_extra", lambda extra: False)
    shown = client_of(admin).get("/projects/gqa/jobs/").text
    assert "<code>vaglio worker data predict</code>" in shown
    assert "[models] extra" in shown


def test_a_refused_download_is_a_page_for_a_browser_and_json_for_a_script(
    project, ann, client_of, client
):
    address = f"/api/projects/gqa/releases/{release(project).pk}/files/testdev.json"
    cause = client_of(ann).get(address).json()["detail"]
    page = client_of(ann).get(address, headers={"Accept": "text/html,*/*"})
    assert page.status_code == 403
    assert f"<p>{cause}</p>" in page.text
    assert "login" in client.get(address, headers={"Accept": "text/html,*/*"}).url


def test_a_split_is_deleted_only_once_its_name_is_typed(project, admin, page_of):
    page = page_of(admin, "/projects/gqa/settings/")
    page.get_by_text("Delete the split testdev").click()
    page.get_by_label("Type testdev to confirm").fill("test")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_be_visible()
    assert project.items.count() == 6
    page.get_by_label("Type testdev to confirm").fill("testdev")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert not project.items.exists()


def test_answers_left_to_normalise_are_not_ticked_off_and_hold_up_no_review(
    empty_project, admin, client_of
):
    load_pairs(empty_project, [("What is it?", "bat", "Che cos'è?", "mazza")] * 3)
    assert "Next: Normalise 1 answer" in client_of(admin).get("/projects/gqa/").text
    draw_sample(empty_project.splits.get())
    shown = client_of(admin).get("/projects/gqa/").text
    assert "Next: Review items" in shown
    assert shown.count('class="done"') == 3  # import, translate and sample
