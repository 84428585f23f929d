import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from django.db import connections
from transformers import AutoTokenizer, LxmertForQuestionAnswering, ResNetConfig, ResNetModel

from annotation.administration.projects import set_split_role
from annotation.errors import Refused
from annotation.evaluation.asking import order_asking
from annotation.evaluation.examples import Example
from annotation.evaluation.experiments import order_evaluation, order_training
from annotation.evaluation.grids import order_grid
from annotation.evaluation.origins import features_of, set_origin
from annotation.evaluation.training_data import order_resumption
from annotation.jobs.context import JobContext, Stopped
from annotation.jobs.lifecycle import retry
from annotation.jobs.running import run_delivered
from annotation.models import Analysis, Job, Run, Sighting
from model_worker.checkpoint import Checkpoint
from model_worker.hardware import Hardware
from model_worker.inference import Answerer
from tests.builders import changed, features, italian, load, photos, release, run, save, scratch

QUESTION = "Di che colore è la tazza?"


@pytest.fixture
def stopped(brief_run, monkeypatch):
    """A training that was cancelled after its first epoch."""

    def stop(context, message):
        if message.startswith("Epoch 1"):
            raise Stopped

    with monkeypatch.context() as patch, pytest.raises(Refused, match="cancelled"):
        patch.setattr(JobContext, "log", stop)
        brief_run()
    return Job.objects.get(kind="train")


@pytest.fixture
def resnet():
    config = ResNetConfig(embedding_size=4, hidden_sizes=[4, 4, 8, 12], depths=[1] * 4)
    ResNetModel(config).save_pretrained(folder := scratch())
    return str(folder)


def test_a_retried_training_goes_on_with_the_release_that_it_began_with(
    stopped, ann, client_of, reviewer
):
    address = f"/api/projects/gqa/jobs/{stopped.pk}/curves/"
    assert len(client_of(reviewer).get(address).json()["epochs"]) == 1
    assert b"Validation accuracy" not in client_of(reviewer).get("/projects/gqa/models/").content
    first = stopped.project.releases.get()
    save(stopped.project, ann, "q7", answer="corvino")
    retry(stopped)
    assert b"Validation accuracy" in client_of(reviewer).get("/projects/gqa/models/").content
    run_delivered(stopped.pk)
    assert "Going on from the checkpoint at step 1." in Job.objects.get(pk=stopped.pk).log
    assert Run.objects.get().release == first
    assert len(client_of(reviewer).get(address).json()["epochs"]) == 2


def test_a_command_resumes_a_stopped_training_once(stopped):
    result = run(order_resumption(stopped.project, stopped.pk))
    assert "Going on from the checkpoint" in Job.objects.get(pk=result["job"]).log
    with pytest.raises(Refused, match="Those that can: none"):
        order_resumption(stopped.project, stopped.pk)


def test_photos_shared_with_a_test_split_are_reported_before_training(trainable, brief_run):
    load(trainable, "train", target=[italian(1, 50)[0] | {"img_id": "p1"}])
    log = brief_run().job.log
    assert log.index("also in the test split testdev") < log.index("Epoch 1")


def test_a_run_continues_on_a_release_with_other_answers(trainable, brief_run, ann):
    first = brief_run()
    save(trainable, ann, "q7", answer="arancione")
    second = Run.objects.get(
        pk=run(order_training(trainable, ["train"], continues=first.pk))["run"]
    )
    assert (second.continues, second.overrides) == (first, first.overrides)
    assert "3 kept, 1 new, 0 dropped" in second.metrics["weights"][0]
    with pytest.raises(Refused, match="so width cannot change"):
        brief_run({"width": 32}, continues=first.pk)


def test_a_run_that_learnt_what_is_now_a_test_split_cannot_be_continued(trainable, brief_run):
    first = brief_run()
    load(
        trainable,
        "train2",
        target=[each | {"question_id": f"x{each['question_id']}"} for each in italian(6, 7)],
    )
    set_split_role(trainable.splits.get(name="train2"), "training")
    set_split_role(trainable.splits.get(name="train"), "test")
    with pytest.raises(Refused, match="train is a test split"):
        run(order_training(trainable, ["train2"], continues=first.pk))


def test_an_english_run_learns_and_is_scored_on_the_source(trainable, brief_run):
    trained = brief_run({"english": True})
    assert Checkpoint.load(trained.folder).answers == ["black", "red", "white"]
    assert run(order_evaluation(trainable, "testdev", run=trained.pk))["against"] == "source"


def test_a_run_refuses_features_of_another_origin(trainable, brief_run):
    trained = brief_run()
    load(trainable, "other", target=[changed(italian(1, 60)[0])], features=features("p20"))
    own, other = trainable.feature_sets.all()
    set_origin(trainable, other.pk, "vinvl")
    with pytest.raises(Refused, match="cannot read those from vinvl"):
        run(order_evaluation(trainable, "other", run=trained.pk))
    with pytest.raises(Refused, match="reads only features from faster-rcnn"):
        brief_run(continues=trained.pk, features="vinvl")
    with pytest.raises(Refused, match="was trained with these features"):
        set_origin(trainable, own.pk, "vinvl")


def test_transformers_loads_a_download_and_computes_the_same(
    trainable, brief_run, client_of, reviewer
):
    trained = brief_run()
    run(order_evaluation(trainable, "testdev", run=trained.pk))
    reply = client_of(reviewer).get(f"/api/projects/gqa/runs/{trained.pk}/zip/")
    zipfile.ZipFile(io.BytesIO(b"".join(reply.streaming_content))).extractall(folder := scratch())
    model, report = LxmertForQuestionAnswering.from_pretrained(folder, output_loading_info=True)
    assert not any(report.values())
    assert model.config.id2label == {0: "bianco", 1: "nero", 2: "rosso"}

    store = features_of(trainable.feature_sets.all(), "faster-rcnn")
    regions, boxes = (torch.tensor(each).float()[None] for each in store["p1"][:2])
    words = AutoTokenizer.from_pretrained(folder)(QUESTION, return_tensors="pt")
    theirs = model(**words, visual_feats=regions, visual_pos=boxes).question_answering_score
    ours = Answerer(Checkpoint.load(trained.folder), Hardware(torch.device("cpu")))
    [(_, logits)] = ours.logits([Example("q", "p1", QUESTION, "")], store)
    torch.testing.assert_close(logits, theirs)
    card = (folder / "README.md").read_text()
    assert all(fact in card for fact in ("faster-rcnn", "max_epochs=2", "| testdev"))


def test_asking_gives_agreeing_answers_and_loads_the_model_once(trainable, brief_run, monkeypatch):
    brief_run()
    answers = run(order_asking(trainable, QUESTION, image_id="p1"))["answers"]
    assert {each["answer"] for each in answers} == {"bianca", "nera", "rossa"}
    chances = [each["probability"] for each in answers]
    assert (chances, sum(chances)) == (sorted(chances, reverse=True), pytest.approx(1))
    monkeypatch.delattr(Checkpoint, "load")
    assert run(order_asking(trainable, QUESTION, image_id="p1"))["answers"] == answers
    with pytest.raises(Refused, match="no region features from faster-rcnn"):
        run(order_asking(trainable, QUESTION, image_id="p2"))


def test_a_grid_is_its_own_origin_and_lets_a_run_answer_about_any_photo(
    trainable, brief_run, resnet
):
    load(trainable, images=photos("p3", "p4"))
    assert run(order_grid(trainable, resnet))["photos"] == 1  # p2
    assert run(order_grid(trainable, resnet, every_photo=True))["photos"] == 3
    assert run(order_grid(trainable, resnet, every_photo=True))["photos"] == 0
    grid = features_of(trainable.feature_sets.all(), f"{resnet} grid")["p2"]
    assert grid.features.shape == (36, 12)
    assert grid.boxes[1] == pytest.approx([1 / 6, 0, 2 / 6, 1 / 6])

    assert brief_run(features=f"{resnet} grid").metrics["feature_dimensions"] == 12
    brief_run()  # newer, but it could not read these photos
    new = photos("new") / "new.jpg"
    new.write_bytes(new.read_bytes() + b" the same picture as p2, in another file")
    asked = [
        run(order_asking(trainable, QUESTION, **at)) for at in ({"photo": new}, {"image_id": "p2"})
    ]
    one, other = ([each["probability"] for each in result["answers"]] for result in asked)
    assert one == pytest.approx(other, abs=1e-3)
    new.write_bytes(b"no photo")
    with pytest.raises(Refused, match="not a whole JPEG"):
        run(order_asking(trainable, QUESTION, photo=new))


def test_nothing_of_a_run_is_reached_through_another_project(
    trainable, brief_run, client_of, outsider, reviewer
):
    trained = brief_run(results="testdev")
    asked = order_asking(trainable, QUESTION, image_id="p1").create_job(created_by=reviewer)
    analysis = Analysis.objects.get().pk
    addresses = [
        f"/projects/{{}}/models/runs/{trained.pk}/",
        f"/projects/{{}}/models/errors/{analysis}/",
        f"/api/projects/{{}}/runs/{trained.pk}/zip/",
        f"/api/projects/{{}}/jobs/{trained.job_id}/curves/",
        f"/api/projects/{{}}/analyses/{analysis}/mistakes/",
        f"/api/projects/{{}}/ask/{asked.pk}/",
    ]
    member, stranger = client_of(reviewer), client_of(outsider)
    for address in addresses:
        assert member.get(address.format("gqa")).status_code == 200
        assert {stranger.get(address.format(each)).status_code for each in ("gqa", "other")} == {
            404
        }


def test_the_endpoint_answers_later_without_a_worker_and_notes_who_asked_a_test_item(
    trainable, brief_run, client_of, reviewer
):
    brief_run()
    client, body = client_of(reviewer), {"image_id": "p1", "question": italian()[1]["sent"]}
    reply = client.post("/api/projects/gqa/ask/", body)
    assert (reply.status_code, reply.json()["answers"]) == (202, None)
    run_delivered(reply.json()["id"])
    assert len(client.get(f"/api/projects/gqa/ask/{reply.json()['id']}/").json()["answers"]) == 3
    assert Sighting.objects.get(user=reviewer).item.question_id == "q2"


def test_a_release_is_cut_in_the_middle_of_a_training(trainable, brief_run, ann, monkeypatch):
    def meanwhile(context, message):
        if message.startswith("Epoch 1"):
            save(trainable, ann, "q7", answer="corvino")
            with ThreadPoolExecutor(1) as other_connection:
                other_connection.submit(release, trainable).result(timeout=60)
                other_connection.submit(connections.close_all)

    monkeypatch.setattr(JobContext, "log", meanwhile)
    trained = brief_run()
    assert trainable.releases.first() != trained.release
    assert "corvino" not in Checkpoint.load(trained.folder).answers
