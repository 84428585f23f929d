import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.administration.projects import change_settings, get_split, set_split_role
from annotation.errors import Refused
from annotation.formats.gqa import lxmert_record
from annotation.jobs.running import run_delivered
from annotation.measures import quality
from annotation.translating import proposals, tunings
from annotation.translating.translations import order_translation
from tests.builders import english, italian, load, run, text_of
from tests.translation_worker.tiny_marian import grammar, shared_folder
from translation_worker import tuning

GQA = "/api/projects/gqa"
QUESTIONS = [(question, translated) for question, translated, _ in grammar()]


def corrected(translated):
    """The team prefers `Che colore` to the model's `Di che colore`."""
    return translated.replace("Di che colore è", "Quale colore è")


def records(split, side, copies):
    return [
        lxmert_record(f"{split}{n}", f"{split}{n % 11}", side(*pair), "no")
        for n, pair in enumerate(QUESTIONS * copies)
    ]


@given(st.lists(st.integers(0, 30), min_size=2).filter(lambda p: len(set(p)) > 1), st.integers(0))
def test_pairs_are_divided_by_photo_and_neither_side_is_empty(photos, seed):
    pairs = [tunings.Pair(str(n), "", "", f"p{photo}", "") for n, photo in enumerate(photos)]
    tuned_on, held = tunings.hold_back(pairs, seed)
    assert tuned_on and held and sorted(tuned_on + held) == sorted(pairs)
    assert not {pair.photo for pair in tuned_on} & {pair.photo for pair in held}


def test_test_items_give_no_pairs_and_the_page_says_that_too_few_remain(
    empty_project, admin, client_of
):
    load(empty_project, source=english(60), gold=italian(60))
    load(empty_project, "train", source=english(3, 61), gold=italian(4, 61))
    api = client_of(admin)
    page = api.get("/projects/gqa/translation/").text
    assert "and there are 3." in page
    assert "3 usable, 60 left out as test items, 1 without English" in page
    assert "Too few pairs remain" in api.post(f"{GQA}/tunings/", {}).data["detail"]


def test_a_tuned_model_beats_its_base_and_is_chosen_for_what_is_not_validated(
    empty_project, admin, client_of, monkeypatch
):
    project = change_settings(empty_project, translation_model=str(shared_folder()))
    source, gold = (lambda question, _: question), (lambda _, text: corrected(text))
    load(project, "train", source=records("train", source, 2), gold=records("train", gold, 2))
    load(project, "test", source=records("test", source, 1))
    run(order_translation(project, "test"))
    secret = [lxmert_record("secret", "p", text, "no") for text in ("Is it a secret?", "Segreto?")]
    load(project, "test", source=secret[:1], gold=secret[1:])

    taught, real_tune = [], tuning.tune

    def tune(model, prefix, pairs, *arguments, **options):
        taught.extend(pairs)
        real_tune(model, prefix, pairs, *arguments, **options)

    monkeypatch.setattr(tuning, "tune", tune)
    # The toy model is a thousand times smaller than those that the settings are for.
    monkeypatch.setattr(tuning, "RATE", 2e-3)
    monkeypatch.setattr(tuning, "MOST_EPOCHS", 30)
    api = client_of(admin)
    run_delivered(api.post(f"{GQA}/tunings/", {}).data["id"])
    [tuned] = api.get(f"{GQA}/tunings/").json()
    compared = tuned["comparison"]
    assert len(taught) == tuned["pairs"] == 70 - compared["tuned"]["items"] < 70
    assert "Is it a secret?" not in dict(taught)
    assert compared["bleu_gain"]["value"] > 0
    assert compared["tuned"]["unchanged"]["value"] > compared["base"]["unchanged"]["value"]

    origin = f"{tuned['name']} ({shared_folder().name})"
    run_delivered(api.post(f"{GQA}/tunings/choose/", {"name": tuned["name"]}).data["id"])
    assert f"What {origin} would change" in api.get("/projects/gqa/translation/").text
    proposals.adopt(project)
    assert text_of(project, "test0").silver_question == corrected(QUESTIONS[0][1])
    assert text_of(project, "test0").silver_origin == origin
    assert text_of(project, "train0").silver_id is None

    project.refresh_from_db()
    assert tunings.order_tuning(project).arguments["model"] == str(shared_folder())
    run(order_translation(project, "train"))
    assert quality.quality_reports(project, "gold-train")[0]["left_out"] == {quality.LEARNT: 70}
    set_split_role(get_split(project, "train"), "test")
    with pytest.raises(Refused, match="now a test split"):
        order_translation(project)
