import pytest

from annotation.administration.projects import change_settings
from annotation.errors import Refused
from annotation.formats.gqa import lxmert_record
from annotation.models import Batch, CachedTranslation, Job, Silver
from annotation.review.browsing import flagged_items
from annotation.storage.batches import undo_job
from annotation.translating import proposals
from annotation.translating.store import UsualAnswers
from annotation.translating.translations import order_translation, with_english_answers
from tests import needs
from tests.builders import (
    answers,
    changed,
    exported,
    load,
    release,
    run,
    save,
    text_of,
)
from tests.translation_worker.tiny_marian import EXAMPLES, shared_folder
from translation_worker import pipeline, tasks
from translation_worker.engine import Engine

FAILED = pipeline.Translation("", "", "failed")
SOURCE = [lxmert_record(f"q{n:02}", "p1", *example[:2]) for n, example in enumerate(EXAMPLES)]
TARGET = [lxmert_record(f"q{n:02}", "p1", *example[2:]) for n, example in enumerate(EXAMPLES)]
OLD = [changed(record, "Vecchia?") for record in TARGET]


@pytest.fixture
def untranslated(empty_project):
    load(empty_project, source=SOURCE)
    return change_settings(empty_project, translation_model=str(shared_folder()))


def translate(project, **options):
    return run(order_translation(project, **options))["translated"]


def break_off_after_one_chunk(project, monkeypatch, **options):
    real_store = tasks.store_chunk

    def store_once(context, *arguments):
        if context.job.chunks.filter(counts__isnull=False).exists():
            raise OSError("the disk is full")
        real_store(context, *arguments)

    with monkeypatch.context() as patch, pytest.raises(Refused, match="disk is full"):
        patch.setattr(pipeline, "ITEMS_AT_ONCE", 5)
        patch.setattr(tasks, "store_chunk", store_once)
        translate(project, **options)


def test_a_marian_model_translates_what_has_no_translation(untranslated):
    load(untranslated, target=[changed(TARGET[0], "Importata?")])
    result = run(order_translation(untranslated))
    assert result["translated"] == len(EXAMPLES) - 1
    assert result["in_context"] == result["open_answers"] == len(EXAMPLES) - 3
    assert translate(untranslated) == 0
    assert exported(untranslated, "testdev.json") == [changed(TARGET[0], "Importata?"), *TARGET[1:]]
    assert release(untranslated).manifest["translation_models"] == {
        "import": 1,
        shared_folder().name: len(EXAMPLES) - 1,
    }


def test_a_command_that_broke_off_goes_on_and_translates_nothing_twice(untranslated, monkeypatch):
    asked = []
    real_translate = Engine.translate

    def note(engine, prompts):
        asked.extend(prompts if hasattr(engine, "probes") else [])
        return real_translate(engine, prompts)

    monkeypatch.setattr(Engine, "translate", note)
    break_off_after_one_chunk(untranslated, monkeypatch)
    assert translate(untranslated) == len(EXAMPLES) - 5
    assert len(asked) == len(set(asked)) == CachedTranslation.objects.count()
    assert exported(untranslated, "testdev.json") == TARGET


def test_an_import_that_arrives_during_a_chunk_is_not_replaced(untranslated, monkeypatch):
    def import_meanwhile(_, pairs, **options):
        load(untranslated, target=OLD[:1])
        return [pipeline.Translation("Nuova?", "si", "fixed", 0.25)] * len(pairs)

    monkeypatch.setattr(pipeline, "translate_pairs", import_meanwhile)
    assert translate(untranslated) == len(EXAMPLES) - 1
    assert text_of(untranslated, "q00").silver_question == "Vecchia?"
    assert Silver.objects.filter(confidence=0.25).count() == len(EXAMPLES) - 1


def test_an_answers_usual_translation_is_its_most_common_in_context(untranslated):
    load(untranslated, source=[SOURCE[1] | {"question_id": name} for name in "ab"])
    translate(untranslated)
    Silver.objects.filter(answer="sedia").update(method="alone")
    usual = UsualAnswers(Batch.objects.latest("pk"))
    assert usual(["mouse", "chair", "zebra"]) == {"mouse": "topo"}


def test_an_item_that_cannot_be_translated_goes_to_a_reviewer_and_into_no_file(untranslated):
    load(untranslated, source=[lxmert_record("long", "p1", "a " * 400, "yes")])
    assert translate(untranslated) == len(EXAMPLES)
    assert flagged_items(untranslated).get().question_id == "long"
    assert exported(untranslated, "testdev.json") == TARGET


def test_another_model_takes_up_what_one_failed_on(untranslated, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "translate_pairs", lambda _, pairs, **__: [FAILED] * len(pairs))
        translate(untranslated)
    assert flagged_items(untranslated).count() == len(EXAMPLES)
    assert translate(untranslated) == 0
    Batch.objects.exclude(signature="").update(signature="of another model")
    assert translate(untranslated) == len(EXAMPLES)
    assert not flagged_items(untranslated).exists()


def test_a_model_that_cannot_be_loaded_fails_the_job_and_fakes_nothing(untranslated, tmp_path):
    with pytest.raises(Refused, match=tmp_path.name):
        translate(untranslated, model=str(tmp_path))
    assert not Silver.objects.exists()


def test_translating_again_shows_its_changes_and_makes_none_until_adopted(untranslated):
    before = [OLD[0], changed(TARGET[1], answer="mouse"), *TARGET[2:-1]]
    load(untranslated, target=before)
    counts = run(order_translation(untranslated, again=True))["proposal"]
    assert counts == {"items": 12, "changed": 3, "questions": 1, "answers": 1, "new": 1} | {
        "common_answers": [
            {"source_answer": "mouse", "before_answer": "mouse", "after_answer": "topo", "items": 1}
        ]
    }
    changes = proposals.describe(proposals.get_proposal(untranslated))["changes"]
    assert [(each["before_question"], each["after_question"]) for each in changes] == [
        ("Vecchia?", TARGET[0]["sent"]),
        (TARGET[1]["sent"], TARGET[1]["sent"]),
        (None, TARGET[-1]["sent"]),
    ]
    load(untranslated, source=SOURCE)  # an import sweeps other hidden batches away
    assert exported(untranslated, "testdev.json") == before

    job = proposals.adopt(untranslated)
    assert exported(untranslated, "testdev.json") == TARGET
    assert translate(untranslated, again=True) == 0
    undo_job(job)
    assert exported(untranslated, "testdev.json") == before


def test_adopting_touches_nothing_that_was_judged_before_or_since(untranslated, ann):
    load(untranslated, target=OLD)
    save(untranslated, ann, "q00", question="Mia?")
    assert translate(untranslated, again=True) == len(EXAMPLES) - 1
    save(untranslated, ann, "q01")
    assert proposals.describe(proposals.get_proposal(untranslated))["judged_since"] == 1
    proposals.adopt(untranslated)
    expected = [changed(TARGET[0], "Mia?"), OLD[1], *TARGET[2:]]
    assert exported(untranslated, "testdev.json") == expected
    assert {text_of(untranslated, each).silver_question for each in ("q00", "q01")} == {"Vecchia?"}


def test_an_unfinished_proposal_can_only_be_discarded_and_then_leaves_nothing(
    untranslated, monkeypatch
):
    load(untranslated, target=OLD)
    imported = Job.objects.first()
    break_off_after_one_chunk(untranslated, monkeypatch, again=True)
    for refused, cause in [
        (lambda: proposals.adopt(untranslated), "not finished"),
        (lambda: translate(untranslated, again=True), "Adopt or discard"),
        (lambda: undo_job(imported), "Discard it first"),
    ]:
        with pytest.raises(Refused, match=cause):
            refused()
    assert proposals.discard(untranslated).state == "undone"
    assert translate(untranslated) == 0
    assert Silver.including_pending.count() == len(OLD)


def test_the_changes_come_in_pages_through_the_api(untranslated, admin, client_of, monkeypatch):
    monkeypatch.setattr(proposals, "CHANGES_AT_ONCE", 4)
    load(untranslated, target=OLD)
    translate(untranslated, again=True)
    api, address, page, seen = client_of(admin), "/api/projects/gqa/proposal/", {"next": 0}, []
    while page["next"] is not None:
        page = api.get(address, {"after": page["next"]}).data
        seen += [change["question_id"] for change in page["changes"]]
    assert seen == list(answers(SOURCE))
    assert [api.delete(address).status_code for _ in range(2)] == [200, 400]


def test_answers_left_in_english_are_translated_under_their_own_questions(untranslated, ann):
    human = [changed(record, f" {record['sent']}") for record in TARGET]
    load(
        untranslated, target=[r | {"label": s["label"]} for r, s in zip(human, SOURCE, strict=True)]
    )
    save(untranslated, ann, "q01")
    assert with_english_answers(untranslated).count() == len(EXAMPLES) - 1
    assert translate(untranslated, again=True) == 0
    assert translate(untranslated, answers_only=True) == len(EXAMPLES) - 1
    human[1] = changed(TARGET[1], answer="mouse")
    assert exported(untranslated, "testdev.json") == human
    assert not with_english_answers(untranslated).exists()
    Batch.objects.exclude(signature="").update(signature="of another model")
    assert translate(untranslated, again=True) == 0


@pytest.mark.parametrize("with_source", [True, False])
@pytest.mark.parametrize("in_english", [True, False])
def test_xgqa_has_answers_in_english_and_gqa_it_has_not(empty_project, with_source, in_english):
    german = dict(list(needs.real_json("xgqa/de.json.gz").items())[:100])
    source, target = (
        [
            each
            for each in needs.real_json(f"{side}/testdev.json.gz")
            if each["question_id"] in german
        ]
        for side in ("en", "it")
    )
    load(empty_project, target=german if in_english else target)
    if with_source:
        load(empty_project, source=source)
    assert with_english_answers(empty_project).count() == 100 * in_english
    if not in_english:
        with pytest.raises(Refused, match="answers in English"):
            order_translation(empty_project, answers_only=True)


def test_no_model_is_loaded_when_everything_is_translated(project, tmp_path):
    assert run(order_translation(project, model=str(tmp_path)))["translated"] == 0
