import pytest

from annotation.browsing import find_items
from annotation.errors import Refused
from annotation.formats.gqa import lxmert_record
from annotation.models import Batch, CachedTranslation, Silver
from annotation.projects import change_settings
from annotation.translations import order_translation
from tests.builders import (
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


@pytest.fixture
def untranslated(empty_project):
    load(empty_project, source=SOURCE)
    return change_settings(empty_project, translation_model=str(shared_folder()))


def translate(project, **options):
    return run(order_translation(project, **options))["translated"]


def test_a_marian_model_translates_what_has_no_translation(untranslated):
    load(untranslated, target=[changed(TARGET[0], "Importata?")])
    assert translate(untranslated) == len(EXAMPLES) - 1
    assert translate(untranslated) == 0
    assert exported(untranslated, "testdev.json") == [changed(TARGET[0], "Importata?"), *TARGET[1:]]
    assert release(untranslated).manifest["translation_models"] == {
        "import": 1,
        shared_folder().name: len(EXAMPLES) - 1,
    }


def test_translating_again_never_touches_what_a_person_judged(untranslated, ann):
    load(untranslated, target=[changed(record, "Vecchia?") for record in TARGET])
    save(untranslated, ann, "q00", question="Mia?")
    assert translate(untranslated, again=True) == len(EXAMPLES) - 1
    assert translate(untranslated, again=True) == 0
    assert exported(untranslated, "testdev.json") == [changed(TARGET[0], "Mia?"), *TARGET[1:]]
    assert text_of(untranslated, "q00").silver_question == "Vecchia?"


def test_a_job_that_broke_off_resumes_and_translates_nothing_twice(untranslated, monkeypatch):
    asked = []
    real_translate, real_store = Engine.translate, tasks.translations.store_silver

    def note(engine, prompts):
        asked.extend(prompts if hasattr(engine, "probes") else [])
        return real_translate(engine, prompts)

    def store_once(*arguments):
        if Silver.objects.exists():
            raise OSError("the disk is full")
        real_store(*arguments)

    monkeypatch.setattr(Engine, "translate", note)
    monkeypatch.setattr(tasks, "ITEMS_AT_ONCE", 5)
    with monkeypatch.context() as patch, pytest.raises(Refused, match="disk is full"):
        patch.setattr(tasks.translations, "store_silver", store_once)
        translate(untranslated)
    assert translate(untranslated) == len(EXAMPLES) - 5
    assert len(asked) == len(set(asked)) == CachedTranslation.objects.count()
    assert exported(untranslated, "testdev.json") == TARGET


def test_an_item_that_cannot_be_translated_goes_to_a_reviewer_and_into_no_file(untranslated):
    load(untranslated, source=[lxmert_record("long", "p1", "a " * 400, "yes")])
    assert translate(untranslated) == len(EXAMPLES)
    assert find_items(untranslated, flag="any").get().question_id == "long"
    assert exported(untranslated, "testdev.json") == TARGET


def test_another_model_takes_up_what_one_failed_on(untranslated, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "translate_pairs", lambda _, pairs, **__: [FAILED] * len(pairs))
        translate(untranslated)
    assert find_items(untranslated, flag="any").count() == len(EXAMPLES)
    assert translate(untranslated) == 0
    Batch.objects.exclude(signature="").update(signature="of another model")
    assert translate(untranslated) == len(EXAMPLES)
    assert not find_items(untranslated, flag="any").exists()


def test_a_model_that_cannot_be_loaded_fails_the_job_and_fakes_nothing(untranslated, tmp_path):
    with pytest.raises(Refused, match=tmp_path.name):
        translate(untranslated, model=str(tmp_path))
    assert not Silver.objects.exists()
