import pytest

from annotation.answers.rules import set_rule, set_undone
from annotation.corrections.fixes import apply_fix
from annotation.evaluation.experiments import order_training
from annotation.evaluation.news import News, news_since
from annotation.language.fixes import Fix
from annotation.language.senses import Rule, Sense
from annotation.models import Run
from annotation.review.reversals import bring_back, revert_item
from annotation.storage.batches import undo_job, undoable_job
from tests.builders import changed, english, features, italian, load, release, save


@pytest.fixture
def trained(project):
    """Stores a run as a training would: train is q7 to q9, valid q10, and spare is not used."""
    for split, start, count in (("train", 7, 3), ("valid", 10, 1), ("spare_train", 11, 1)):
        load(project, split, source=english(count, start), target=italian(count, start))
    load(project, features=features("p3", "p4"))

    def store(**options):
        order = order_training(project, ["train"], "valid", **options)
        fields = order.arguments["run"] | {"job": order.create_job(), "metrics": {}}
        return Run.objects.create(release=release(project), **fields)

    return store


def test_a_save_counts_only_if_it_changes_what_the_run_learnt(project, trained, ann, reviewer):
    run = trained()
    save(project, ann, "q1", question="In a test split?")
    save(project, ann, "q11", question="In a split that it did not use?")
    save(project, ann, "q7", answer="nera")  # its label is still nero
    save(project, ann, "q8", question="Flagged?", verdict="flag", reason="photo")
    assert news_since(run) == News()
    save(project, ann, "q9", question="Once?")
    save(project, ann, "q9", question="Twice?")
    save(project, reviewer, "q10", verdict="exclude", comment="Dark")
    assert news_since(run) == News(items=2)
    save(project, ann, "q9", question=italian(1, 9)[0]["sent"])
    assert news_since(run) == News(items=1)


def test_undoing_a_released_save_counts_and_so_does_bringing_one_back(project, trained, ann):
    saved = save(project, ann, "q7", answer="blu")
    before = trained()
    reversal = revert_item(saved.item, ann, saved.pk)
    after = trained()
    assert (news_since(before), news_since(after)) == (News(items=1), News())
    bring_back(reversal)
    assert (news_since(before), news_since(after)) == (News(), News(items=1))


def test_a_rule_counts_if_it_relabels_a_silver_item_of_those_splits(project, trained, ann):
    set_rule(project, ann, "black", Rule("corvino"))
    save(project, ann, "q8")
    run = trained()
    set_rule(project, ann, "red", Rule("scarlatto"))  # q8 is gold
    set_rule(project, ann, "white", Rule("bianco"))
    set_rule(project, ann, "white", Rule("", (Sense("items", ("q3",), "candido"),)))
    assert news_since(run) == News()
    set_rule(project, ann, "white", Rule("", (Sense("items", ("q9",), "candido"),)))
    assert news_since(run) == News(rules=1)
    set_undone(project, ann, project.rule_changes.filter(rules__english="black"))
    assert news_since(run) == News(rules=2)


def test_a_fix_counts_if_it_fits_an_item_of_those_splits(project, trained):
    run = trained()
    apply_fix(project, None, Fix("question", "cup 2", "tazza", "scodella"))
    assert news_since(run) == News()
    apply_fix(project, None, Fix("question", "color", "colore", "tinta"))
    assert news_since(run) == News(fixes=1)


def test_imports_count_where_they_land_and_when_they_are_undone(project, trained):
    load(project, "train", gold=[changed(italian(1, 7)[0], "Corretta?")])
    run, english_run = trained(), trained(settings={"english": True})
    load(project, target=[changed(italian()[0], "Nel test?")])
    assert news_since(run) == News()
    load(project, "train", target=[changed(italian(1, 8)[0], "Altra?")])
    load(project, "train", gold=[changed(italian(1, 9)[0], "Corretta?")])
    load(project, features=features("p1"))
    assert news_since(run) == News(items=1, imports=1, features=1)
    assert news_since(english_run) == News(features=1)
    for _ in range(4):
        undo_job(undoable_job(project))
    assert news_since(run) == News()
    undo_job(undoable_job(project))
    assert news_since(run) == News(imports=1)


def test_the_page_says_when_it_has_not_checked_every_save(
    project, trained, ann, reviewer, client_of, monkeypatch
):
    monkeypatch.setattr("annotation.evaluation.news.MOST_ITEMS", 2)
    run = trained()
    Run.objects.update(metrics={"valid_accuracy": 0.5})
    for question_id in ("q7", "q8", "q9"):
        save(project, ann, question_id, answer="blu")
    client = client_of(reviewer)
    news = client.get(f"/api/projects/gqa/runs/{run.pk}/changes/").json()
    assert (news["changes"], news["unchecked"]) == (2, 1)
    page = client.get(f"/projects/gqa/models/runs/{run.pk}/").content.decode()
    assert "At least 2 changes that reach training" in page
    assert "Release and retrain" not in page


def test_retraining_repeats_the_order_on_the_data_as_it_stands(project, trained, admin, client_of):
    first = trained(settings={"max_epochs": 2}, blind=True)
    run = trained(continues=first.pk, seed=7, results="testdev", release=first.release_id)
    job = client_of(admin).post(f"/api/projects/gqa/runs/{run.pk}/retrain/").json()["id"]
    assert project.jobs.get(pk=job).arguments == run.job.arguments | {"release_id": None}
