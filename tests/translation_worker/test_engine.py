import shutil

import pytest
import torch

from tests.translation_worker.doubles import MemoryCache, translate
from tests.translation_worker.tiny_marian import EXAMPLES, grammar, shared_folder
from translation_worker import engine as engines
from translation_worker.answers import in_context
from translation_worker.engine import Engine, load_engine
from translation_worker.prompts import Prompt
from translation_worker.runtimes import open_transformers

PAIRS = [example[:2] for example in EXAMPLES]


@pytest.fixture(scope="module")
def both():
    folder = str(shared_folder())
    return load_engine(folder, ""), Engine(open_transformers(folder, "cpu"), "", "")


@pytest.fixture(params=[0, 1], ids=["ctranslate2", "transformers"])
def engine(request, both):
    return both[request.param]


def outputs(engine, prompts):
    return {prompt: out for batch in engine.translate(prompts) for prompt, out in batch.items()}


def test_a_marian_model_translates_questions_and_answers(engine):
    assert [found[:2] for found in translate(engine, PAIRS)] == [row[2:] for row in EXAMPLES]


def test_the_question_decides_what_mouse_means(engine):
    found = translate(engine, [pair for pair in PAIRS if pair[1] == "mouse"])
    assert [item[1:3] for item in found] == [("mouse", "context"), ("topo", "context")]
    assert outputs(engine, [Prompt("mouse")])[Prompt("mouse")].text == "Topo."


def test_both_libraries_give_the_same_texts_and_confidences_whatever_the_start(both):
    prompts = [Prompt(english) for english, _, _ in grammar()]
    prompts += [in_context(q, a, italian) for q, italian, answers in grammar() for a in answers]
    converted, original = (outputs(engine, prompts) for engine in both)
    assert [engine.description.split(",")[0] for engine in both] == ["CTranslate2", "transformers"]
    for prompt in prompts:
        assert converted[prompt].text == original[prompt].text
        assert converted[prompt].confidence == pytest.approx(original[prompt].confidence, abs=0.08)


def test_a_batch_that_runs_out_of_memory_is_halved(both, monkeypatch):
    def within_memory(batch, beams):
        if len(batch) > 3:
            raise torch.OutOfMemoryError
        return search(batch, beams)

    search = both[1].search._search
    monkeypatch.setattr(both[1].search, "_search", within_memory)
    assert [found[:2] for found in translate(both[1], PAIRS)] == [row[2:] for row in EXAMPLES]


def test_confidence_falls_on_a_question_unlike_any_that_was_learnt(engine):
    known, strange = Prompt("What color is the car?"), Prompt("Who is near the color on the red?")
    found = outputs(engine, [known, strange])
    assert found[strange].confidence < found[known].confidence <= 1


def test_a_start_with_an_unknown_character_never_shows_in_the_output(engine):
    prompt = in_context("Who is holding the book?", "woman", "Chi tiene il libroß?")
    assert "libro" not in outputs(engine, [prompt])[prompt].text


def test_a_second_run_is_served_from_the_cache(engine, monkeypatch):
    cache = MemoryCache()
    first = translate(engine, PAIRS, cache=cache)
    monkeypatch.setattr(engine.search, "run", lambda batches, beams: [None] * len(batches))
    assert translate(engine, PAIRS, cache=cache) == first


def test_an_input_that_is_too_long_fails_instead_of_being_cut(engine):
    found = translate(engine, [("What color is the car? " * 300, "yes"), PAIRS[0]])
    assert [item.method for item in found] == ["failed", "context"]
    assert found[0].question == ""


def test_an_output_that_hits_the_length_limit_fails_instead_of_being_cut(engine, monkeypatch):
    monkeypatch.setattr(engines, "GROWTH", 0)
    monkeypatch.setattr(engines, "SLACK", 4)
    assert translate(engine, [("What color is the car?", "yes")]) == [("", "si", "failed", None)]


def test_the_signature_follows_the_files_the_prefix_and_the_decoding(both, tmp_path, monkeypatch):
    def signature(prefix=""):
        return load_engine(str(tmp_path / "model"), prefix, tmp_path).signature

    shutil.copytree(shared_folder(), tmp_path / "model")
    assert signature() == both[0].signature
    changed = [signature(" ")]
    network = open_transformers(str(shared_folder()), "cpu").network
    network.final_logits_bias += 0.01
    network.save_pretrained(tmp_path / "model")
    changed.append(signature())
    monkeypatch.setattr(engines, "VERSION", 0)
    assert len({both[0].signature, *changed, signature()}) == 4
