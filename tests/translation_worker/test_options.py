import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.translation_worker.doubles import ScriptedEngine, translate
from translation_worker.options import is_option, similar_wording, wording_at_blank


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("Is the car red or white?", "red", True),
        ("Is it a t-shirt or a coat?", "shirt", False),
        ("Is it a woman or a girl?", "man", False),
        ("What is near the red door?", "red", False),
    ],
)
def test_an_option_is_named_whole_in_a_question_with_or(question, answer, expected):
    assert is_option(question, answer) == expected


@pytest.mark.parametrize(
    ("answer", "question", "expected"),
    [
        ("rosso", "La macchina è rossa o bianca?", "rossa"),
        ("uomo", "Chi è più alto, l'uomo o la donna?", "uomo"),
        ("Rechts", "Ist er auf der linken oder rechten Seite?", "rechten"),
        ("hellbraun", "Ist es hell braun oder rot?", "hell braun"),
        ("красный", "Машина красная или белая?", "красная"),
        ("লাল", "গাড়িটি কি লাল নাকি সাদা?", "লাল"),
        ("marrone chiaro", "È marrone scuro o beige?", ""),
        ("grande", "È grandi o granda?", ""),
        ("grigio", "Sono grigi o blu?", "grigi"),
        ("sofà", "È un divano o un letto?", ""),
    ],
)
def test_the_questions_wording_is_found_only_where_it_stands_out(answer, question, expected):
    assert similar_wording(answer, question) == expected


@pytest.mark.parametrize("blanked", ["È un X o un tavolo?", "È un letto o un X?"])
def test_a_synonym_is_found_where_a_placeholder_lands(blanked):
    question, italian = "Is it a couch or a table?", "È un divano o un tavolo?"
    outputs = {question: italian, f"{question} - couch.": "Sofà.", "Is it a X or a table?": blanked}
    [found] = translate(ScriptedEngine(outputs), [(question, "couch")])
    moved = blanked.endswith("X?")
    assert found[1:3] == (("sofà", "context") if moved else ("divano", "option"))


@settings(derandomize=True, deadline=None, database=None)
@given(*[st.text("abX '?-", max_size=16)] * 3)
def test_an_option_is_always_a_piece_of_its_question(answer, question, blanked):
    assert similar_wording(answer, question) in question
    assert wording_at_blank(answer, question, blanked) in question
