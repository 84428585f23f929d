import csv
import io

import pytest

from annotation.evaluation.experiments import order_evaluation, order_table
from annotation.evaluation.results import results_table
from annotation.jobs.running import run_delivered
from annotation.models import Job, Project, Score
from annotation.models.analyses import Analysis
from tests.builders import COLOURS, changed, english, features, file_of, italian, load, run
from tests.translation_worker.doubles import ScriptedEngine
from translation_worker import round_trip

API = "/api/projects/gqa"


@pytest.fixture
def validated(trainable):
    """q1 to q4 are gold, and agree with `tazza`."""
    gold = [changed(each, answer=f"{next(iter(each['label']))[:-1]}a") for each in italian(4)]
    load(trainable, gold=gold, features=features("p2"))
    return trainable


@pytest.fixture
def knowing(monkeypatch):
    """Every run knows the colour of each cup, in the language that it learnt."""

    def predict(context, trained, examples, store):
        numbers = (int(each.question.rstrip("?").split()[-1]) for each in examples)
        return [COLOURS[number % 3][not trained.english] for number in numbers]

    monkeypatch.setattr("model_worker.tasks._predict", predict)


@pytest.fixture
def translators(monkeypatch):
    """Into English it fails on q4. Back, it makes the colour agree."""
    outputs = {it["sent"]: en["sent"] for it, en in zip(italian(3), english(3), strict=True)}
    engine = ScriptedEngine(outputs | {en: f"{it[:-1]}a" for en, it in COLOURS})
    engine.signature = "scripted"
    for loader in ("load_engine", "load_translator"):
        monkeypatch.setattr(round_trip, loader, lambda *_, **__: engine)


def counts(project):
    rows = results_table(project, "testdev").rows
    return {(row.group, row.label): (s.correct, s.total) for row in rows if (s := row.score)}


def upload(project, answers, **options):
    return run(order_evaluation(project, "testdev", predictions=file_of(answers), **options))


def test_the_table_scores_every_system_on_the_same_items(
    validated, brief_run, knowing, translators
):
    brief_run(blind=True)
    brief_run({"english": True})
    brief_run(results="testdev")
    assert counts(validated) == {
        ("Baselines", "Random"): (0, 4),
        ("Baselines", "Majority"): (0, 4),
        ("Baselines", "Blind"): (0, 4),
        ("Trained and asked in English", "Small model"): (4, 4),
        ("Translate-test", "Small model, after the first step"): (3, 4),
        ("Translate-test", "Small model"): (3, 4),
        ("Trained on the translation", "Small model against gold"): (0, 4),
        ("Trained on the translation", "Small model against silver"): (4, 4),
        ("Trained on the translation", "Small model against gold, gender restored"): (4, 4),
    }
    italian_scores = Score.objects.filter(run__english=False, run__blind=False).order_by("pk")
    assert [score.ceiling for score in italian_scores] == [0, 1, 1]
    assert Analysis.objects.get().score == italian_scores[0]
    run(order_table(validated, "testdev"))
    assert Score.objects.count() == 9


def test_a_grammar_that_cannot_inflect_gets_no_row_for_it(validated, brief_run, knowing):
    Project.objects.update(language="de")
    brief_run(results="testdev")
    assert Score.objects.filter(kind="run").count() == 2
    assert not Score.objects.filter(inflected=True).exists()


def test_workers_hand_translate_test_on_once_although_each_job_comes_twice(
    validated, brief_run, knowing, translators
):
    brief_run({"english": True})
    order_table(validated, "testdev").create_job()
    queues = []
    while job := Job.objects.filter(state="waiting").first():
        run_delivered(job.pk)
        Job.objects.filter(pk=job.pk, state="done").update(state="waiting")
        run_delivered(job.pk)
        queues.append(job.queue)
    assert queues == ["predict", "translate", "predict", "translate"]
    assert Score.objects.filter(kind__in=["first_step", "translate_test"]).count() == 2


def test_an_upload_is_scored_again_on_each_release_s_items(validated):
    guesses = {f"q{n}": COLOURS[n % 3][0] for n in range(1, 7)}
    assert upload(validated, guesses, against="source")["total"] == 6
    run(order_table(validated, "testdev"))
    assert counts(validated)["Other systems", "questions.json"] == (4, 4)
    load(validated, gold=italian(1, 5))
    run(order_table(validated, "testdev"))
    assert counts(validated)["Other systems", "questions.json"] == (5, 5)


def test_the_paper_s_figures_have_a_column_of_their_own(validated, client_of, reviewer):
    run(order_table(validated, "testdev"))
    content = client_of(reviewer).get(f"{API}/results/csv/?split=testdev").content
    rows = {row["row"]: row for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}
    figures = ("accuracy", "total", "reported_in_paper")
    assert [rows["Majority"][each] for each in figures] == ["0.0000", "4", "0.1760"]
    assert [rows["LXMERT-it against gold"][each] for each in figures] == ["", "", "0.5100"]


def test_any_two_scores_are_compared_on_the_items_that_they_share(validated, client_of, reviewer):
    first = upload(validated, {"q1": "nera", "q2": "rossa"})["score"]
    second = upload(validated, {"q2": "rosso", "q3": "bianco", "q6": "bianco"}, against="silver")
    address = f"{API}/scores/comparison/?first={first}&second="
    found = client_of(reviewer).get(f"{address}{second['score']}").json()
    assert [found[each] for each in ("items", "only_first", "only_second")] == [4, 1, 1]
    assert client_of(reviewer).get(f"{address}999").status_code == 400


def test_downloaded_answers_score_the_same_when_uploaded(validated, brief_run, client_of, admin):
    own = run(order_evaluation(validated, "testdev", run=brief_run().pk, inflect=True))
    answers = client_of(admin).get(f"{API}/scores/{own['score']}/predictions/").json()
    assert [each["questionId"] for each in answers] == ["q1", "q2", "q3", "q4"]
    assert upload(validated, answers)["correct"] == own["correct"] > 0
