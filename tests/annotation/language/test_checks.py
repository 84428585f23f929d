"""Each check, with pairs that it must hit and pairs that it must pass."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.language.checks.base import Pair, Term, Wording
from annotation.language.checks.checker import Checker
from tests import needs

GLOSSARY = [
    Term("mouse", "mouse", ("topo",)),
    Term("mouse trap", "trappola per topi"),
    Term("bike", "bici da corsa", ("bici",)),
    Term("couch", "divano"),
]
ITALIAN = Checker("it", "si", "no", GLOSSARY)
CUP = "Is the cup red? | yes"

# The check, the English, the translation, and the words that it marks in them.
HITS = [
    ("empty", CUP, "? | si", ""),
    ("empty", "What is red? | cup", "Cosa è rosso? | ", ""),
    ("looping", CUP, "La tazza è rossa rossa rossa? | si", "rossa rossa rossa"),
    ("looping", "What is red? | cup", "Cosa è rosso? | tazza tazza", "tazza"),
    ("truncated", "Is the cup on the tray? | no", "La tazza si trova sul? | no", "sul"),
    ("truncated", "Is the cup red and full of tea? | no", "La tazza? | no", "tazza"),
    ("untranslated", CUP, "Is the cup red? | si", "Is the cup red?"),
    ("untranslated", CUP, "È the cup rossa? | si", "the"),
    ("untranslated", "What color? | white", "Di che colore? | white", "white"),
    ("question_mark", CUP, "La tazza è rossa. | si", "rossa."),
    ("left_right", "Is it on the left? | no", "Si trova a destra? | no", "destra left"),
    ("left_right", "Which side? | left", "Da che lato? | destra", "destra left"),
    ("left_right", "What is left of it? | cup", "Cosa ne rimane? | tazza", "left"),
    ("lost_negation", "What isn't red? | cup", "Cosa è rosso? | tazza", "isn't"),
    ("lost_number", "Are two cups red? | no", "Le tazze sono rosse? | no", "two"),
    ("lost_number", "Is bus 12 red? | no", "Il bus 21 è rosso? | no", "12"),
    ("lost_option", "Is it red or blue? | red", "È di colore rosso? | rosso", "or"),
    (
        "lost_option",
        "A cup or a mug? | cup",
        "Una tazza o una tazza? | tazza",
        "tazza o una tazza? or",
    ),
    ("yes_no", CUP, "La tazza è rossa? | no", "no"),
    ("yes_no", "What is red? | cup", "Cosa è rosso? | sì", "sì"),
    ("not_an_option", "Is he short or tall? | short", "Lui è basso o alto? | corto", "corto"),
    ("lost_plural", "What is red? | chairs", "Cosa è rosso? | sedia", "sedia"),
    ("agreement", "What color is the cup? | red", "Di che colore è la tazza? | rosso", "rosso"),
    ("glossary", "Is the mouse red? | no", "Il topo è rosso? | no", "topo mouse"),
    ("glossary", "What is red? | couch", "Cosa è rosso? | sofà", "couch"),
    (
        "reversed_relation",
        "What is the hen on? | box",
        "Cosa c'è sulla gallina? | scatola",
        "sulla on",
    ),
    (
        "reversed_relation",
        "Who is he behind of? | boy",
        "Di chi è dietro? | ragazzo",
        "dietro behind of",
    ),
    (
        "misplaced_verb",
        "Is the hen behind a fox? | no",
        "La gallina dietro è una volpe? | no",
        "dietro è una",
    ),
    (
        "literal_sitting",
        "Is the jug sitting there? | no",
        "La brocca è seduta lì? | no",
        "seduta sitting",
    ),
    ("dropped_word", "Does the cup look red? | no", "La tazza è rossa? | no", "look"),
]
PASSES = [
    (CUP, "La tazza è rossa? | Sì"),
    ("What is round? | pizza", "Cosa è rotondo? | pizza"),
    ("Is it on the left or the right? | left", "Si trova a destra o a sinistra? | sinistra"),
    ("Is it right next to him? | no", "È proprio accanto a lui? | no"),
    ("Are two cups not red? | no", "2 tazze non sono rosse? | no"),
    ("Is the cup red or blue? | red", "La tazza è rossa o blu? | rossa"),
    ("Is it unripe or ripe? | ripe", "È non maturo o maturo? | maturo"),
    ("What is the hen on? | box", "Su cosa è la gallina? | scatola"),
    ("What is the hen in front of? | box", "A cosa è davanti la gallina? | scatola"),
    (
        "What is the box that he is behind? | crate",
        "Qual è la scatola dietro la quale sta? | cassa",
    ),
    ("Is the lamp off or on? | on", "La lampada è spenta o accesa? | accesa"),
    ("What is the woman sitting on? | box", "Su cosa è seduta la donna? | scatola"),
    ("Is he looking at the couches? | no", "Sta guardando i divani? | no"),
    ("Is the mouse trap red? | no", "La trappola per topi è rossa? | no"),
    ("Is the bike red? | no", "La bici da corsa è rossa? | no"),
    (" | ", "Che cosa beve il gatto? | latte"),
]


def pair(english, translation, **others):
    return Pair(*english.split(" | "), *translation.split(" | "), **others)


def checks(given, checker=ITALIAN):
    return [finding.check for finding in checker.findings(given)]


@pytest.mark.parametrize(("check", "english", "translation", "words"), HITS)
def test_a_fault_gets_one_finding_that_marks_its_words(check, english, translation, words):
    given = pair(english, translation)
    [finding] = ITALIAN.findings(given)
    source, text = getattr(given, f"english_{finding.field}"), getattr(given, finding.field)
    marked = [text[a:b] for a, b in finding.spans] + [source[a:b] for a, b in finding.english_spans]
    assert (finding.check, " ".join(marked)) == (check, words)


@pytest.mark.parametrize(("english", "translation"), PASSES)
def test_a_good_translation_passes(english, translation):
    assert checks(pair(english, translation)) == []


@pytest.mark.parametrize(
    ("answer", "others", "warns"),
    [
        ("topo", [Wording("topo", machine=9), Wording("ratto", validated=1)], True),
        ("topo", [Wording("topo", validated=1), Wording("ratto", validated=2)], False),
        ("topo", [Wording("topo", machine=1), Wording("ratto", machine=4)], True),
        ("topo", [Wording("topo", machine=2), Wording("ratto", machine=4)], False),
        ("sorcio", [Wording("topo", machine=1), Wording("ratto", machine=4)], False),
        ("topo", [Wording("topo", machine=1), Wording("il topo", validated=3)], False),
    ],
)
def test_a_wording_is_odd_against_gold_or_a_large_majority(answer, others, warns):
    given = pair("What runs? | rat", f"Cosa corre? | {answer}", other_answers=others)
    assert checks(given) == ["inconsistent"] * warns


@pytest.mark.parametrize(
    ("language", "question", "expected"),
    [
        ("de", "Ist die Tasse links?", ["lost_negation"]),
        ("de", "Ist die Tasse nicht rechts?", ["left_right"]),
        ("fi", "Eikö kuppi ole vasemmalla", ["question_mark"]),
        ("zh", "杯子不在左边吗\N{FULLWIDTH QUESTION MARK}", []),
        ("ar", "أليس الكوب على اليسار؟", []),
        ("el", "Δεν είναι το φλιτζάνι αριστερά;", []),
    ],
)
def test_other_languages_get_the_checks_that_their_words_allow(language, question, expected):
    given = Pair("Is the cup not on the left?", "no", question, "nie")
    assert checks(given, Checker(language, "tak", "nie")) == expected


WORDS = " ".join(part for row in HITS for part in row[1:3]).split()
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=8).map(" ".join)


@given(texts, texts, texts, texts)
def test_any_text_can_be_checked_and_spans_lie_within_it(english, english_answer, question, answer):
    given = Pair(english, english_answer, question, answer)
    for finding in ITALIAN.findings(given):
        for prefix, spans in (("", finding.spans), ("english_", finding.english_spans)):
            length = len(getattr(given, prefix + finding.field))
            assert all(0 <= start <= end <= length for start, end in spans)


@pytest.mark.parametrize("language", ["de", "bn"])
def test_human_translations_raise_few_alarms(language):
    english, translated = (needs.real_json(f"xgqa/{code}.json.gz") for code in ("en", language))
    checker = Checker(language, "", "")
    found = Counter(
        check
        for key, record in translated.items()
        for check in checks(Pair(english[key]["question"], "", record["question"], "x"), checker)
    )
    assert found.total() < len(translated) / 100, found
