import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.language import english
from annotation.language.grammar import Agreement, grammar_for

BASE = grammar_for("de")


def test_only_italian_and_its_regions_get_the_italian_grammar():
    for code in ("it", "it-CH", "IT_ch"):
        assert grammar_for(code).canonical("bianche") == "bianco"
    for code in ("de", "bn", "pt-BR", ""):
        assert grammar_for(code).canonical("bianche") == "bianche"
        assert not grammar_for(code).inflects and not grammar_for(code).checks


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        ("  der  Hund. ", "der Hund"),
        ("„Hund“", "Hund"),
        ("« chien » !", "chien"),
        ("¿perro?", "perro"),
        ("কুকুর।", "কুকুর"),
        ("كلب؟", "كلب"),
        ("犬。", "犬"),
        ("- Hund...", "Hund"),
    ],
)
def test_stray_punctuation_and_spaces_go(answer, label):
    assert BASE.canonical(answer) == label


@pytest.mark.parametrize(
    "answer",
    [
        "T-Shirt",
        "U.S.A.",
        "-5",
        ".5",
        "50%",
        "?",
        "Maus (Tier)",
        "(a) (b)",
        "হ্যাঁ",
        "می\u200cرود",
        "ג'ינס",
    ],
)
def test_punctuation_and_marks_that_mean_something_stay(answer):
    assert BASE.canonical(answer) == answer


@settings(derandomize=True, deadline=None)
@given(st.text() | st.text(" .,!-\"'«»()aU5"))
def test_a_label_is_its_own_label_and_never_vanishes(answer):
    label = BASE.canonical(answer)
    assert BASE.canonical(label) == label
    assert bool(label) == bool(answer.strip())


def test_forms_that_differ_in_case_or_punctuation_vote_together():
    proposal = BASE.propose("dog", {"Köter": 4, "Hund": 2, "Hund.": 1, "hund": 2})
    assert proposal == ("Hund", "The most frequent translation, apart from case and punctuation")
    assert BASE.propose("dog", {"Hund": 1}) == ("Hund", "The only translation")


def test_a_language_without_a_module_is_not_inflected():
    assert BASE.agree("Welche Farbe hat die Tür?", "weiß") == Agreement("weiß", ())
    assert not BASE.lost_plural("women", "Frau")


def test_singulars_are_paired_with_their_plurals():
    pairs = [
        ("bunch of grapes", "bunches of grapes"),
        ("cookie", "cookies"),
        ("goose", "geese"),
        ("knife", "knives"),
        ("person", "people"),
        ("policeman", "policemen"),
        ("tree leaf", "tree leaves"),
    ]
    others = ["glass", "glasses", "short", "shorts", "sheep", "new", "news", "cats"]
    assert english.number_pairs([word for pair in pairs for word in pair] + others) == pairs


def test_an_action_is_told_from_a_noun_in_ing():
    assert all(map(english.is_action, ["eating", "looking down", "brushing teeth"]))
    assert not any(map(english.is_action, ["ceiling", "building", "cutting board", "ring", ""]))
