from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.evaluation.analyses import draw_analysis
from annotation.evaluation.experiments import order_evaluation
from annotation.models import Score
from tests.builders import COLOURS, english, file_of, italian, load, photos, run
from tests.frontend.conftest import all_stored


def test_wrong_answers_are_classed_with_one_key_each(empty_project, page_of, reviewer):
    images = photos(*(f"p{n}" for n in range(1, 11)))
    load(empty_project, source=english(30), target=italian(30), images=images)
    guesses = file_of({f"q{n}": COLOURS[(n + 1) % 3][1] for n in range(1, 31)})
    run(order_evaluation(empty_project, "testdev", predictions=guesses))
    analysis = draw_analysis(Score.objects.get())

    page = page_of(reviewer, f"/projects/gqa/models/errors/{analysis.pk}/class/")
    expect(page.locator("img[data-image-id]")).to_have_js_property("naturalWidth", 64)
    expect(page.locator(".suggested")).to_contain_text("Wrong attribute or action")
    assert not Axe().run(page).response["violations"]
    for key in ("Enter", "9", "1", "b", "6", "3"):  # there is no ninth class
        page.keyboard.press(key)
    expect(page.locator("#idle-text")).to_have_text("3 of 3 classed")
    all_stored(page)
    assert [each.chosen for each in analysis.mistakes.all()] == [2, 6, 3]

    page.locator("#idle").get_by_role("link", name="See the shares").click()
    expect(page.get_by_role("row", name="Translation")).to_contain_text("33%")
    page.get_by_role("link", name="10", exact=True).first.click()
    expect(page.locator(".item-rows li")).to_have_count(10)
