"""Scoring a project, ordering by risk and keeping the order fresh."""

import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotation.administration.deleting import delete
from annotation.catalogue import catalogue_of
from annotation.corrections.glossary import add_term
from annotation.errors import Refused
from annotation.jobs.running import run_delivered
from annotation.models import Job
from annotation.models.checks import Hit, Risk, Scoring
from annotation.risk import order, scoring
from annotation.risk.findings import findings_for, hit_items
from annotation.risk.order import keep_risk_fresh, riskiest_first
from annotation.risk.report import risk_report
from annotation.risk.scoring import order_scoring
from annotation.samples.sampling import draw_sample
from annotation.storage.batches import sweep_abandoned, undo_job, undoable_job
from tests import needs
from tests.builders import changed, english, italian, load, run, save, save_blind, text_of

API = "/api/projects/gqa"


def agreeing(count, start=1):
    return [
        changed(each, answer=next(iter(each["label"]))[:-1] + "a") for each in italian(count, start)
    ]


@pytest.fixture
def project(empty_project):
    """Good translations, but q4 lacks its question mark and q2's answer does not agree."""
    silver = agreeing(6)
    silver[1], silver[3] = italian()[1], changed(silver[3], "Di che colore è la tazza 4")
    load(empty_project, source=english(), target=silver)
    return empty_project


def score(project, *splits):
    return run(scoring.order_scoring(project, splits))


def by_risk(project, count=10, items=None):
    catalogue = catalogue_of(project)
    wanted = catalogue.among(
        (project.items if items is None else items).values_list("pk", flat=True)
    )
    pks = list(riskiest_first(project, catalogue, wanted))[:count]
    return [project.items.get(pk=pk).question_id for pk in pks]


def hit_by(project, check):
    return sorted(
        project.items.filter(pk__in=hit_items(project, check)).values_list("question_id", flat=True)
    )


def waiting(project):
    return list(project.jobs.filter(kind=Job.Kind.CHECK, state=Job.State.WAITING))


def test_the_riskiest_come_first_and_the_unscored_last(project, monkeypatch):
    monkeypatch.setattr(scoring, "AT_ONCE", 4)
    load(project, "train", source=english(1, 7), target=italian(1, 7))
    assert score(project, "testdev")["scored"] == 6
    ranked = by_risk(project)
    assert (ranked[:2], ranked[6:]) == (["q4", "q2"], ["q7"])
    assert by_risk(project, 1, project.items.exclude(question_id="q4")) == ["q2"]


def test_a_check_lists_its_hits_until_they_are_saved_and_then_those_left_in_gold(project, ann):
    score(project)
    assert (hit_by(project, "agreement"), hit_by(project, "question_mark")) == (["q2"], ["q4"])
    save(project, ann, "q2")
    save(project, ann, "q4", question="Di che colore è la tazza 4?")
    assert hit_by(project, "agreement") == hit_by(project, "question_mark") == []
    assert score(project)["scored"] == 4
    assert (hit_by(project, "agreement"), hit_by(project, "question_mark")) == (["q2"], [])
    with pytest.raises(Refused, match="no check 'typo'"):
        hit_by(project, "typo")


def test_imported_gold_teaches_the_model(empty_project):
    good = agreeing(60)
    silver = [
        changed(e, e["sent"].replace("tazza", "coppa")) if n % 5 == 4 else e
        for n, e in enumerate(good)
    ]
    load(empty_project, source=english(60), target=silver, gold=good[:50])
    assert score(empty_project)["learnt_from"] == 50
    assert set(by_risk(empty_project, 2)) == {"q55", "q60"}


def test_items_picked_by_risk_teach_but_do_not_count_toward_precision(project, ann):
    save(project, ann, "q2", answer="rossa", route="risk")
    save(project, ann, "q4", question="Di che colore è la tazza 4?", route="sample")
    score(project)
    report = risk_report(project)
    precision = {check.id: check.precision for check in report.checks if check.sampled}
    assert (report.learnt_from, report.sampled, precision) == (2, 1, {"question_mark": 1})


def test_gold_is_quoted_on_other_items_but_never_to_its_own_second_judge(empty_project, ann):
    twins = [changed(each, "What is red?", "cup") for each in english(2)]
    load(
        empty_project,
        source=twins,
        target=[changed(e, "Cosa è rosso?", "coppa") for e in italian(2)],
    )
    save(empty_project, ann, "q1", answer="tazza")
    score(empty_project)
    shown = [(text_of(empty_project, each), "Cosa è rosso?", "coppa") for each in ("q1", "q2")]
    own, [other] = findings_for(empty_project, shown)
    assert own == []
    assert other.message == "Elsewhere, the same English was validated as “tazza”."


def test_findings_take_two_queries_for_any_number_of_items(project):
    add_term(project, None, "cup", "tazzina")
    shown = [(text_of(project, f"q{n}"), "Di che colore è la tazza?", "blu") for n in range(1, 7)]
    with CaptureQueriesContext(connection) as queries:
        found = findings_for(project, shown)
    assert len(queries) == 2
    assert all("glossary" in [finding.check for finding in each] for each in found)


def test_a_scored_import_can_be_undone_and_leaves_nothing_behind(project):
    load(project, "train", source=english(3, 7), target=italian(3, 7))
    score(project)
    undo_job(undoable_job(project))
    assert len(by_risk(project)) == risk_report(project).items == 6
    sweep_abandoned(project)
    score(project)
    assert (Risk.objects.count(), Hit.objects.count(), Scoring.objects.count()) == (6, 2, 1)


def test_the_order_is_refreshed_once_after_enough_saves(project, ann, monkeypatch):
    monkeypatch.setattr(order, "FEWEST_CHANGES", 2)
    monkeypatch.setattr(order, "REST", 0)
    keep_risk_fresh(project)
    assert waiting(project) == []
    keep_risk_fresh(project, wanted=True)
    run_delivered(waiting(project)[0].pk)
    for question_id, jobs in (("q1", 0), ("q2", 1), ("q3", 1)):
        save(project, ann, question_id)
        keep_risk_fresh(project)
        assert len(waiting(project)) == jobs
    run_delivered(waiting(project)[0].pk)
    assert risk_report(project).learnt_from == 3


def test_new_translations_refresh_the_order(project, monkeypatch):
    monkeypatch.setattr(order, "REST", 0)
    score(project)
    load(project, target=[changed(italian()[0], "?")])
    run_delivered(waiting(project)[0].pk)
    assert by_risk(project, 1) == ["q1"]


def test_a_cancelled_scoring_does_not_come_straight_back(project):
    keep_risk_fresh(project, wanted=True)
    jobs = project.jobs.filter(kind=Job.Kind.CHECK)
    for ago, expected in ((timedelta(minutes=1), 0), (timedelta(hours=2), 1)):
        jobs.update(state=Job.State.CANCELLED, finished_at=timezone.now() - ago)
        keep_risk_fresh(project, wanted=True)
        assert len(waiting(project)) == expected


def test_the_api_scores_reports_and_lists(project, reviewer, client_of):
    client = client_of(reviewer)
    assert client.get(f"{API}/risk/").json()["curve"] == []
    for refused in (
        client.post(f"{API}/risk/", {"split": "x"}),
        client.get(f"{API}/risk/?split=x"),
    ):
        assert refused.status_code == 400
    run_delivered(client.post(f"{API}/risk/", {}).json()["id"])
    items = client.get(f"{API}/risk/items/").json()["results"]
    report = client.get(f"{API}/risk/?split=testdev").json()
    assert report["curve"][-1]["corrections"] == pytest.approx(sum(item["risk"] for item in items))
    assert {c["id"] for c in report["checks"] if c["silver"]} == {"agreement", "question_mark"}
    save(project, reviewer, "q4")
    assert client.get(f"{API}/risk/items/").json()["results"] == items[1:]


def test_the_api_checks_what_is_typed(project, ann, client_of):
    draft = {"question_id": "q1", "question": "🙂 Di che colore è la tazza 1", "answer": "nera"}
    [finding] = client_of(ann).post(f"{API}/findings/", draft).json()["findings"]
    assert (finding["check"], finding["spans"]) == ("question_mark", [[27, 28]])
    for bad, status in (({"question_id": "q9"}, 404), ({"answer": "a" * 1001}, 400)):
        assert client_of(ann).post(f"{API}/findings/", draft | bad).status_code == status


@pytest.mark.once
def test_the_command_finds_most_corrections_in_real_gold_that_it_has_not_seen(vaglio, tmp_path):
    data, gold = needs.real_data(), needs.real_json("it/testdev_gold.json.gz")
    silver = {each["question_id"]: each for each in needs.real_json("it/testdev.json.gz")}
    (tmp_path / "gold.json").write_text(json.dumps(gold[::2]))
    vaglio(
        *("import", "gqa", "--split", "testdev", "--source", data / "en/testdev.json.gz"),
        *("--target", data / "it/testdev.json.gz", "--gold", tmp_path / "gold.json"),
    )
    items = vaglio("check", "gqa", "--split", "testdev")["items"]
    assert len(items) == len(silver) - 1000
    assert set(items[0]["findings"][0]) == {"check", "field", "message"}
    unseen = {each["question_id"]: each != silver[each["question_id"]] for each in gold[1::2]}
    corrected = [unseen[each["question_id"]] for each in items if each["question_id"] in unseen]
    assert sum(corrected[:300]) / sum(corrected) >= 0.7


def quoted_on(project, question_id):
    text = text_of(project, question_id)
    [found] = findings_for(project, [(text, text.silver_question, text.silver_answer)])
    return " ".join(each.message for each in found if each.check == "inconsistent")


def test_a_test_answer_is_quoted_on_test_items_alone(project, ann):
    load(project, "train", source=english(1, 9), target=agreeing(1, 9))
    save(project, ann, "q3", answer="candida")
    run(scoring.order_scoring(project))
    assert ("candid" in quoted_on(project, "q6"), quoted_on(project, "q9")) == (True, "")


def test_a_first_judgement_shows_nowhere_until_the_second(project, ann, bob, client_of):
    def traces():
        run(scoring.order_scoring(project))
        client = client_of(bob)
        found = client.get(f"{API}/items/?search=candida").data["count"]
        return (
            "candid" in quoted_on(project, "q6"),
            found,
            "candida" in client.get(f"{API}/answers/").data,
        )

    draw_sample(project.splits.get(), overlap=1)
    save_blind(project, ann, "q3", answer="candida")
    assert traces() == (False, 0, False)
    save_blind(project, bob, "q3", answer="candida")
    assert traces() == (True, 1, True)


def test_a_waiting_check_passes_over_a_split_that_was_deleted_meanwhile(project):
    load(project, "train", source=english(3, 7), target=italian(3, 7))
    order = order_scoring(project, ["testdev", "train"])
    delete(project.splits.get(name="testdev"), "testdev")
    assert run(order)["scored"] == 3
