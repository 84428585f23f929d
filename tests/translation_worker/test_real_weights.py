import random

import pytest
import sacrebleu

from annotation.errors import Refused
from tests.needs import hub_model, real_json
from tests.translation_worker.doubles import translate
from translation_worker.engine import load_engine

MODEL, PREFIX = "google-t5/t5-small", "translate English to German: "


@pytest.fixture(scope="module")
def engine():
    return load_engine(hub_model(MODEL), PREFIX)


def test_real_questions_come_close_to_human_german_with_answers_in_context(engine):
    english, german = real_json("xgqa/en.json.gz"), real_json("xgqa/de.json.gz")
    ids = random.Random(0).sample(sorted(german), 48)
    found = translate(engine, [(english[i]["question"], english[i]["answer"]) for i in ids])
    questions, human = [item.question for item in found], [[german[i]["question"] for i in ids]]
    assert sacrebleu.corpus_bleu(questions, human).score > 35
    assert sacrebleu.corpus_chrf(questions, human).score > 60
    methods = [item.method for item in found if item.method != "fixed"]
    assert methods.count("context") > 0.9 * len(methods)


def test_context_picks_the_sense_and_german_nouns_keep_their_capital(engine):
    pairs = [("What is the man sitting on?", "chair"), ("On which side is the car?", "right")]
    assert [item.answer for item in translate(engine, pairs)] == ["Stuhl", "rechts"]


def test_a_model_that_echoes_for_want_of_its_prefix_is_refused(engine):
    with pytest.raises(Refused, match=r"echoes the English.*wrong prefix"):
        load_engine(MODEL, "summarize: ")
