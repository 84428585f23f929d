import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.language.grammar import grammar_for
from annotation.language.italian.lexicon import ADJECTIVES
from benchmarks import inflect

ITALIAN = grammar_for("it")
QUESTIONS = [
    "",
    "Di che colore sono le tende?",
    "Quanto è grande la barca?",
    "I cani sono seduti o sdraiati?",
    "La sedia è di legno o di metallo?",
    "Cosa fanno le donne?",
    "Cosa c'è sul letto?",
    "La donna usa cosa?",
]
ENGLISH = ["", "white", "blanket", "greens", "sitting"]


@pytest.mark.parametrize(
    ("answer", "english", "label"),
    [
        (" Bianche. ", "", "bianco"),
        ("BLU", "", "blu"),
        ("l\u2019atleta", "", "atleta"),
        ("Un'arancia!", "", "arancia"),
        ("Le Foglie", "", "foglie"),
        ("grigia scura", "", "grigio scuro"),
        ("non sbucciate", "", "non sbucciato"),
        ("stanno sdraiate", "", "sta sdraiato"),
        ("seduta", "sitting", "seduto"),
        ("coperta", "covered", "coperto"),
        ("frastornata", "dazed", "frastornato"),
        ("La TV", "", "TV"),
    ],
)
def test_a_label_has_no_article_stray_case_or_ending(answer, english, label):
    assert ITALIAN.canonical(answer, english) == label


@pytest.mark.parametrize(
    "answer",
    [
        *("ragazza", "porta", "pianta", "coperta", "plastica", "sveglia", "patata", "destra"),
        *("donne", "vestiti", "dipinti", "piatti", "patatine fritte", "oliva scura", "la"),
        *("DVD", "iPod", "Nike", "torre Eiffel", "scollo a V", "un po' nuvoloso", "caffe'"),
    ],
)
def test_nouns_and_real_capitals_are_left_alone(answer):
    assert ITALIAN.canonical(answer) == answer


@pytest.mark.parametrize(
    ("answer", "english", "question"),
    [
        ("rotonda", "roundabout", ""),
        ("seduta", "seat", ""),
        ("corti", "shorts", ""),
        ("anziana", "", "Chi tiene la borsa?"),
        ("coperta", "blanket", "Com'è la cosa sul letto?"),
    ],
)
def test_the_english_or_the_question_shows_a_lookalike_to_be_a_noun(answer, english, question):
    assert ITALIAN.canonical(answer, english, question) == answer


PIECES = [
    "la ",
    "L'",
    "un ",
    "non ",
    "sta ",
    " e ",
    " di ",
    "Bianca",
    "COPERTA",
    "scure",
    "TV",
    "V",
]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(
    st.text() | st.lists(st.sampled_from([*PIECES, *' ."()-'])).map("".join),
    st.sampled_from(ENGLISH),
    st.sampled_from(QUESTIONS) | st.text(),
)
def test_normalising_twice_equals_normalising_once(answer, english, question):
    label = ITALIAN.canonical(answer, english, question)
    assert ITALIAN.canonical(label, english, question) == label


def assert_every_form_has_the_label(question, answer, english=""):
    label = ITALIAN.canonical(answer, english, question)
    agreement = ITALIAN.agree(question, label, english)
    assert agreement.forms[:1] in [(), (label,)]
    for form in (agreement.answer, *agreement.forms):
        assert ITALIAN.canonical(form, english, question) == label, (question, form, english)


@pytest.mark.parametrize("english", ENGLISH)
def test_inflecting_any_known_word_and_normalising_it_returns_the_label(english):
    for question in QUESTIONS:
        for word in set().union(*ADJECTIVES.values()):
            assert_every_form_has_the_label(question, word, english)


def test_inflecting_a_real_answer_and_normalising_it_returns_the_label():
    for question, answer in set(inflect.pairs("it/valid").values()):
        assert_every_form_has_the_label(question, answer)


@pytest.mark.parametrize(
    ("english", "counts", "label", "reason"),
    [
        ("women", {"donna": 9, "donne": 1}, "donne", "Plural"),
        ("men", {"l'uomo": 2}, "uomini", "Plural"),
        ("polar bears", {"orso polare": 1}, "orsi polari", "Plural"),
        ("wine bottles", {"bottiglia di vino": 1}, "bottiglie di vino", "Plural"),
        ("magazines", {"rivista": 1}, "riviste", "Plural"),
        ("brick", {"mattoni": 5, "mattone": 1}, "mattone", "Singular"),
        ("hair", {"capelli": 5, "capello": 1}, "capelli", "The most frequent"),
        ("gentleman", {"signore": 5, "signora": 1}, "signore", "The most frequent"),
        ("short", {"corto": 3, "bassa": 2, "bassi": 2}, "basso", "An adjective"),
        ("off", {"off": 7, "spento": 1}, "spento", "The most frequent in Italian"),
        ("beige", {"beige": 7, "marrone": 1}, "beige", "The most frequent"),
        ("playing", {"gioca a": 2, "giocano": 1, "partita": 9}, "sta giocando", "An action"),
        ("drinking", {"bere": 1}, "sta bevendo", "An action"),
        ("bending", {"piegarsi": 1}, "si sta piegando", "An action"),
        ("bending", {"flessione": 1}, "flessione", "No translation is a verb"),
        ("sitting", {"seduta": 1}, "seduto", "An adjective"),
        ("standing", {"sta in piedi": 1}, "sta in piedi", "The only"),
        ("painting", {"dipinto": 1}, "dipinto", "The only"),
        ("color", {"Il colore.": 2}, "colore", "The only translation, without article"),
    ],
)
def test_a_proposal_follows_the_conventions_and_says_why(english, counts, label, reason):
    proposal = ITALIAN.propose(english, counts)
    assert proposal.canonical == label
    assert proposal.reason.startswith(reason)


def test_a_plural_is_lost_only_in_a_plain_singular():
    lost = {"women": "la donna", "dogs": "cane", "towels": "asciugamano", "people": "persona"}
    kept = {
        **{"jeans": "jeans", "glasses": "occhiale", "pants": "pantalone", "grapes": "uva"},
        **{
            "cars": "auto",
            "eggs": "uova",
            "cows": "mucche",
            "ladies": "signore",
            "bus": "corriera",
        },
        **{"trucks": "camion", "cities": "città", "toasters": "tostapane", "doors": "alle porte"},
    }
    assert {word for word, form in (lost | kept).items() if ITALIAN.lost_plural(word, form)} == set(
        lost
    )
