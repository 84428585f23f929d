import random

import pytest
import sacrebleu

from annotation.errors import Refused
from tests.needs import hub_model, real_json
from tests.translation_worker.doubles import translate
from translation_worker.engine import load_engine

MODEL, PREFIX = "google-t5/t5-small", "translate English to German: "


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    return tmp_path_factory.mktemp("converted")


@pytest.fixture(scope="module")
def engine(converted):
    return load_engine(hub_model(MODEL), PREFIX, converted)


def test_it_runs_in_int8(engine):
    assert engine.description == "CTranslate2, int8" or engine.device == "cuda"


def test_real_questions_come_close_to_human_german_with_answers_in_context(engine):
    english, german = real_json("xgqa/en.json.gz"), real_json("xgqa/de.json.gz")
    ids = random.Random(0).sample(sorted(german), 48)
    found = translate(engine, [(english[i]["question"], english[i]["answer"]) for i in ids])
    questions, human = [item.question for item in found], [[german[i]["question"] for i in ids]]
    assert sacrebleu.corpus_bleu(questions, human).score > 35
    assert sacrebleu.corpus_chrf(questions, human).score > 60
    methods = [item.method for item in found if item.method != "fixed"]
    assert methods.count("context") + methods.count("option") > 0.9 * len(methods)


def test_context_picks_the_sense_and_german_nouns_keep_their_capital(engine):
    pairs = [("What is the man sitting on?", "chair"), ("On which side is the car?", "right")]
    assert [item.answer for item in translate(engine, pairs)] == ["Stuhl", "rechts"]


def test_a_character_that_the_model_has_no_token_for_is_restored_at_a_cost_in_confidence(engine):
    questions = ["Is the ecosystem healthy?", "Doctors wear what?", "Is the jalapeño green?"]
    found = translate(engine, [(question, "yes") for question in questions])
    for item, word in zip(found, ["Ökosystem", "Ärzte", "alapeño"], strict=True):
        assert word in item.question and item.confidence <= 0.5


@pytest.mark.parametrize(
    ("prefix", "problem"), [("summarize: ", "echoes the English"), ("", "words in English")]
)
def test_a_model_that_was_not_told_to_translate_is_refused(engine, converted, prefix, problem):
    with pytest.raises(Refused, match=rf"{problem}.*wrong prefix"):
        load_engine(MODEL, prefix, converted)
    assert load_engine(MODEL, prefix, converted, from_english=False).probes
