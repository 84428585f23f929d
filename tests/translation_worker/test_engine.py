import shutil

import pytest

from tests.translation_worker.doubles import MemoryCache, translate
from tests.translation_worker.tiny_marian import EXAMPLES, shared_folder
from translation_worker import engine as engines
from translation_worker.engine import load_engine
from translation_worker.prompts import Prompt

PAIRS = [example[:2] for example in EXAMPLES]


@pytest.fixture
def engine():
    return load_engine(str(shared_folder()), "")


def test_a_marian_model_translates_questions_and_answers(engine):
    assert [found[:2] for found in translate(engine, PAIRS)] == [row[2:] for row in EXAMPLES]


def test_the_question_decides_what_mouse_means(engine):
    found = translate(engine, [pair for pair in PAIRS if pair[1] == "mouse"])
    assert [item[1:] for item in found] == [("mouse", "context"), ("topo", "context")]
    assert list(engine.translate([Prompt("mouse")])) == [{Prompt("mouse"): "Topo."}]


def test_a_second_run_is_served_from_the_cache(engine):
    cache = MemoryCache()
    first = translate(engine, PAIRS, cache=cache)
    engine.network = None
    assert translate(engine, PAIRS, cache=cache) == first


def test_an_input_that_is_too_long_fails_instead_of_being_cut(engine):
    found = translate(engine, [("What color is the car? " * 300, "yes"), PAIRS[0]])
    assert [item.method for item in found] == ["failed", "context"]
    assert found[0].question == ""


def test_an_output_that_hits_the_length_limit_fails_instead_of_being_cut(engine, monkeypatch):
    monkeypatch.setattr(engines, "GROWTH", 0)
    monkeypatch.setattr(engines, "SLACK", 4)
    assert translate(engine, [("What color is the car?", "yes")]) == [("", "si", "failed")]


def test_the_signature_follows_the_files_the_prefix_and_the_decoding(engine, tmp_path, monkeypatch):
    def signature(prefix=""):
        return load_engine(str(tmp_path), prefix).signature

    shutil.copytree(shared_folder(), tmp_path, dirs_exist_ok=True)
    assert signature() == engine.signature
    changed = [signature(" ")]
    engine.network.final_logits_bias += 0.01
    engine.network.save_pretrained(tmp_path)
    changed.append(signature())
    monkeypatch.setitem(engines.DECODING, "num_beams", 2)
    changed.append(signature())
    assert len({engine.signature, *changed}) == 4
