import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.progress import Progress
from tests.needs import ROOT
from tests.translation_worker.doubles import MemoryCache, ScriptedEngine, translate
from translation_worker.answers import extract, without_sentence_capital
from translation_worker.prompts import tidy

QUESTION, ITALIAN = "What is it?", "Che cos'è?"
JOINED = "What is it? - chair."


@pytest.mark.parametrize(
    ("english", "output", "answer"),
    [
        ("chair", "sedia.", "sedia"),
        ("chair", '- "sedia"!', "sedia"),
        ("t-shirt", "t-shirt.", "t-shirt"),
        ("coffee maker", "macchina per il caffè.", "macchina per il caffè"),
        ("pineapple", "ananas", "ananas"),
        ("10000", "10000.", "10000"),
        ("chair", "চেয়ার।", "চেয়ার"),
        ("sailboat", "barca a vela.", "barca a vela"),
        ("cat", "È un gatto.", ""),
        ("cat", "C'è un gatto.", ""),
        ("cat", "Questo è un gatto.", ""),
        ("chair", "...", ""),
        ("chair", "è una sedia.", ""),
        ("chair", "Cos'è?", ""),
        ("chair", "No. Sedia.", ""),
        ("office chair", "sedia, sedia, sedia", ""),
        ("chair", "sediadiadiadia", ""),
    ],
)
def test_only_a_bare_answer_is_taken_from_the_output(english, output, answer):
    assert extract(english, output) == answer


@pytest.mark.parametrize(
    ("english", "answer", "question", "capitalised_nouns", "expected"),
    [
        ("chair", "Sedia", ITALIAN, False, "sedia"),
        ("water", "L'acqua", ITALIAN, False, "l'acqua"),
        ("t-shirt", "T-shirt", ITALIAN, False, "t-shirt"),
        ("tv", "TV", ITALIAN, False, "TV"),
        ("London", "Londra", ITALIAN, False, "Londra"),
        ("chair", "Stuhl", "Was ist das?", True, "Stuhl"),
        ("young", "Jung", "Ist er jung oder alt?", True, "jung"),
        ("man", "Mann", "Wer ist der Kaufmann?", True, "Mann"),
    ],
)
def test_a_capital_stays_only_if_it_belongs_to_the_word(
    english, answer, question, capitalised_nouns, expected
):
    found = without_sentence_capital(english, answer, question, capitalised_nouns=capitalised_nouns)
    assert found == expected


def test_yes_and_no_become_the_projects_words_without_the_model():
    engine = ScriptedEngine({QUESTION: ITALIAN})
    found = translate(engine, [(QUESTION, "Yes"), (QUESTION, "no")], yes="ja", no="nein")
    assert found == [(ITALIAN, "ja", "fixed", 0.5), (ITALIAN, "nein", "fixed", 0.5)]
    assert engine.asked == [(QUESTION, "")]


def test_an_answer_continues_its_translated_question():
    engine = ScriptedEngine({QUESTION: ITALIAN, JOINED: "Sedia."})
    assert translate(engine, [(QUESTION, "chair")]) == [(ITALIAN, "sedia", "context", 0.5)]
    assert engine.asked == [(QUESTION, ""), (JOINED, f"{ITALIAN} -")]


@pytest.mark.parametrize("output", ["", "sedia sedia sedia", "Questa è una sedia.", "Che."])
def test_an_answer_that_goes_wrong_in_context_is_translated_alone(output):
    engine = ScriptedEngine({QUESTION: ITALIAN, JOINED: output, "chair": "Sedia."})
    assert translate(engine, [(QUESTION, "chair")]) == [(ITALIAN, "sedia", "alone", 0.5)]


def test_a_word_carried_over_from_the_question_is_not_stored_in_the_answer():
    outputs = {"What color is it?": "Di che colore è?", "What color is it? - red.": "Colore rosso."}
    [found] = translate(ScriptedEngine(outputs | {"red": "Rosso."}), [("What color is it?", "red")])
    assert found[1:3] == ("rosso", "alone")


def test_an_answer_that_goes_wrong_takes_its_usual_translation_here_or_in_the_project():
    forms = {"A?": "Seggiola.", "B?": "Sedia.", "C?": "Sedia.", "D?": ""}
    outputs = dict.fromkeys(forms, ITALIAN) | {f"{q} - chair.": a for q, a in forms.items()}
    engine, pairs = ScriptedEngine(outputs), [(question, "chair") for question in forms]
    assert translate(engine, pairs)[-1][1:3] == ("sedia", "usual")
    found = translate(engine, pairs, usual=lambda english: dict.fromkeys(english, "poltrona"))
    assert [item.answer for item in found] == ["seggiola", "sedia", "sedia", "poltrona"]
    assert ("chair", "") not in engine.asked


def test_existing_questions_are_kept_as_written_and_give_the_context():
    engine = ScriptedEngine({JOINED: "Sedia.", "man": "Uomo."})
    pairs = [(QUESTION, "chair"), (QUESTION, "chair"), ("", "man")]
    assert translate(engine, pairs, questions=["Cos'è? ", ITALIAN, "Chi è?"]) == [
        ("Cos'è? ", "sedia", "context", None),
        (ITALIAN, "sedia", "context", None),
        ("Chi è?", "uomo", "alone", None),
    ]
    assert engine.asked == [(JOINED, "Cos'è? -"), (JOINED, f"{ITALIAN} -"), ("man", "")]


def test_an_answer_with_no_usable_translation_is_empty_and_marked():
    engine = ScriptedEngine({QUESTION: ITALIAN, "chair": "sedia sedia sedia"})
    assert translate(engine, [(QUESTION, "chair")]) == [(ITALIAN, "", "failed", 0.5)]


@pytest.mark.parametrize("output", ["?", "what is it", "Che cosa, che cosa, che cosa?"])
def test_a_question_with_no_usable_translation_is_empty_and_marked(output):
    engine = ScriptedEngine({QUESTION: output, "chair": "sedia"})
    found = translate(engine, [(QUESTION, "chair"), (QUESTION, "yes")])
    assert found == [("", "sedia", "failed", None), ("", "si", "failed", None)]


def test_blank_english_never_reaches_the_model():
    engine = ScriptedEngine({"": "inventato"})
    assert translate(engine, [(" ", "")]) == [("", "", "failed", None)]
    assert engine.asked == []


def test_a_cancelled_job_stops_after_a_batch_and_keeps_it():
    class Cancelled(Progress):
        def advance(self, steps=1):
            raise InterruptedError

    engine, cache = ScriptedEngine({"One?": "Uno?", "Two?": "Due?"}), MemoryCache()
    pairs = [("One?", "yes"), ("Two?", "yes")]
    with pytest.raises(InterruptedError):
        translate(engine, pairs, cache=cache, progress=Cancelled())
    assert len(engine.asked) == 1
    assert [found.question for found in translate(engine, pairs, cache=cache)] == ["Uno?", "Due?"]
    assert len(engine.asked) == 2


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    pairs=st.lists(
        st.tuples(st.sampled_from([QUESTION, "Who\0?"]), st.sampled_from(["chair", "man", "yes"]))
    ),
    cut=st.integers(0, 8),
    output=st.text(max_size=20).map(tidy),
)
def test_each_input_is_translated_once_however_the_items_are_chunked(pairs, cut, output):
    outputs = {QUESTION: ITALIAN, "Who\0?": output, JOINED: output, "chair": "sedia"}
    engine, cache = ScriptedEngine(outputs), MemoryCache()
    found = translate(engine, pairs[:cut], cache=cache)
    found += translate(engine, pairs[cut:], cache=cache)
    for chunked, whole in zip(found, translate(ScriptedEngine(outputs), pairs), strict=True):
        assert chunked == whole or whole.method == "usual"
    assert len(engine.asked) == len(set(engine.asked))
    assert all((item.method == "failed") == ("" in item) for item in found)
    assert not any("\0" in key for key in cache)


def test_the_pipeline_imports_without_torch():
    code = "import sys, translation_worker.pipeline; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
