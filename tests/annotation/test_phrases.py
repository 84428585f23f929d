"""Learning and applying changes of wording, with no database."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.language.alignment import Alignment
from annotation.language.changes import Change, changes_between
from annotation.language.checks.checker import Checker
from annotation.language.fixes import Fix, plain_english
from annotation.language.memory import Memory, Offer, Shown
from benchmarks.fixes import measure

MICE = [
    ("Is the mouse black?", "Il topo è nero?"),
    ("Where is the mouse?", "Dove si trova il topo?"),
    ("Is the cat black?", "Il gatto è nero?"),
    ("Is the rat big?", "Il topo è grande?"),
    ("Where is the dog?", "Dove si trova il cane?"),
]


def memory_of(pairs):
    return Memory(Alignment(pairs), Checker("it", "", ""))


def shown(item, pair, english="yes", answer="si", is_test=True):
    return Shown(item, is_test, pair[0], english, pair[1], answer)


def offered(memory, item):
    return [offer.text for offer in memory.offers(item)]


def test_a_changed_phrase_is_offered_where_both_the_english_and_the_wording_recur():
    memory = memory_of(MICE)
    memory.learn(shown(0, MICE[0]), "Il mouse è nero?", "si")
    assert memory.offers(shown(1, MICE[1])) == [
        Offer("question", "Dove si trova il mouse?", "topo", "mouse")
    ]
    assert offered(memory, shown(2, MICE[2])) == offered(memory, shown(3, MICE[3])) == []


@pytest.mark.parametrize(
    ("pairs", "corrected", "expected"),
    [
        (["老鼠是黑色的吗", "老鼠在哪里", "猫是黑色的吗"], "鼠标是黑色的吗", "鼠标在哪里"),
        (
            ["ネズミは黒いですか", "ネズミはどこですか", "猫は黒いですか"],
            "マウスは黒いですか",
            "マウスはどこですか",
        ),
        (["หนูสีดำไหม", "หนูอยู่ที่ไหน", "แมวสีดำไหม"], "เมาส์สีดำไหม", "เมาส์อยู่ที่ไหน"),
        (["ইঁদুর কি কালো?", "ইঁদুর কোথায়?", "বিড়াল কি কালো?"], "মাউস কি কালো?", "মাউস কোথায়?"),
        (["هل الفأر أسود؟", "أين الفأر؟", "هل القط أسود؟"], "هل الماوس أسود؟", "أين الماوس؟"),
    ],
)
def test_it_works_in_any_script(pairs, corrected, expected):
    pairs = [(english, text) for (english, _), text in zip(MICE, pairs, strict=False)]
    memory = memory_of(pairs)
    memory.learn(shown(0, pairs[0]), corrected, "si")
    assert offered(memory, shown(1, pairs[1])) == [expected]
    assert offered(memory, shown(2, pairs[2])) == []


def test_an_offer_stops_when_people_keep_the_wording_and_returns_when_they_change_it():
    memory = memory_of(MICE)
    target = shown(9, MICE[1])
    memory.learn(shown(0, MICE[0]), "Il mouse è nero?", "si")
    assert offered(memory, target)
    memory.learn(shown(1, ("Is the mouse hairy?", "Il topo è peloso?")), "Il topo è peloso?", "si")
    assert not offered(memory, target)
    for item in (2, 3):
        memory.learn(shown(item, ("Is the mouse on?", "Il topo è su?")), "Il mouse è su?", "si")
    assert offered(memory, target) == ["Dove si trova il mouse?"]


def test_a_moved_word_and_a_changed_one_are_offered_together():
    def pair(english, noun):
        return f"What is the {english} behind of?", f"Di cosa è {noun} dietro?"

    pairs = [pair("sofa", "il divano"), pair("door", "la porta"), pair("old car", "l'auto vecchia")]
    memory = memory_of(pairs + MICE)
    memory.learn(shown(0, pairs[0]), "A cosa è dietro il divano?", "si")
    memory.learn(shown(1, pairs[1]), "A cosa è dietro la porta?", "si")
    assert offered(memory, shown(2, pairs[2])) == ["A cosa è dietro l'auto vecchia?"]


def test_any_correction_is_offered_on_the_very_same_question():
    memory = memory_of(MICE)
    memory.learn(shown(0, MICE[0]), "È forse nero, il topo?", "si")
    assert offered(memory, shown(1, MICE[0])) == ["È forse nero, il topo?"]


def test_an_answer_is_offered_after_one_correction_unless_only_its_ending_changed():
    memory = memory_of(MICE)
    memory.learn(shown(0, MICE[0], "bat", "pipistrello"), MICE[0][1], "mazza")
    memory.learn(shown(1, MICE[0], "black", "nero"), MICE[0][1], "nera")
    assert offered(memory, shown(2, MICE[1], "bat", "pipistrello")) == ["mazza"]
    assert offered(memory, shown(2, MICE[1], "bats", "pipistrello")) == []
    assert offered(memory, shown(2, MICE[1], "black", "nero")) == []


@pytest.mark.parametrize(
    ("english", "text", "expected"),
    [
        ("A motorcycle?", "Una moto?", "Una moto grande?"),
        ("A MOTORCYCLE's seat?", "Un'altra moto?", "Un'altra moto grande?"),
        ("A motorcycle or a motorcycle?", "moto o moto", "moto grande o moto grande"),
        ("A motorcycle or a bike?", "moto o moto", None),
        ("Motorcycles?", "Le moto?", None),
        ("A motorcycle?", "Un motore remoto?", None),
        ("A motorcycle?", "Una moto grande?", None),
    ],
)
def test_a_fix_changes_whole_words_once_and_only_where_it_is_clear_which(english, text, expected):
    fix = Fix("question", "motorcycle", "moto", "moto grande")
    assert fix.apply(english, text) == (expected or text)


def test_signs_in_a_phrase_are_only_text():
    assert Change("(a+)", r"\1 $&").apply("x (a+) aa", 1) == r"x \1 $& aa"


@given(st.text("ab '…?鼠ู\n"), st.text("ab '…?鼠ู\n"))
def test_any_two_texts_give_changes_that_can_be_applied(before, after):
    for change in changes_between(before, after):
        assert change.is_sound
        assert change.old != change.new
        assert isinstance(change.apply(before, 1), str)


def sentences(*words):
    return st.lists(st.sampled_from(words), min_size=1, max_size=3).map(" ".join)


ENGLISH, TARGET = sentences("cat", "dog"), sentences("gatto", "cane", "un'", "…", "?")
JUDGEMENTS = st.tuples(st.integers(0, 4), ENGLISH, TARGET, st.none() | TARGET)


@given(st.lists(JUDGEMENTS, max_size=12), ENGLISH, TARGET)
def test_offers_depend_only_on_the_standing_judgements_of_other_items(steps, english, text):
    def item(number, english, text):
        return shown(number, (english, text), english, text)

    running, fresh, standing = memory_of(MICE), memory_of(MICE), {}
    for number, source, machine, validated in steps:
        running.offers(item(9, source, machine))
        running.forget(number)
        standing.pop(number, None)
        if validated:
            standing[number] = item(number, source, machine), validated, validated
            running.learn(*standing[number])
    for number in standing.keys() - {0}:
        fresh.learn(*standing[number])
    assert running.offers(item(0, english, text)) == fresh.offers(item(0, english, text))


def test_a_gap_starts_at_the_nearest_beginning():
    move = Change("è … dietro?", "è dietro …?")
    assert move.apply("Chi è che è il cane dietro?", 1) == "Chi è che è dietro il cane?"
    assert move.apply("Chi è quello che è dietro?", 1) == "Chi è quello che è dietro?"


def test_english_that_already_has_the_new_wording_is_not_given_it_twice():
    fix = Fix("question", "look", "è", "sembra")
    assert fix.fits("Does the man look old?", "L'uomo è vecchio?")
    assert not fix.fits("Does the man who is sitting look old?", "Chi è seduto sembra vecchio?")


def test_the_replay_of_the_real_gold_keeps_its_share_and_precision():
    figures = measure()
    assert figures["edits_on_offer_share"] > 0.1
    assert figures["edits_right_share"] > 0.5


def test_a_change_takes_in_the_next_word_where_the_spacing_changed():
    changes = list(changes_between("Cos'è qui?", "A cosa è qui?"))
    assert changes == [Change("Cos'è", "A cosa è")]


def test_a_question_mark_ties_a_fix_to_the_end_of_the_english():
    fix = Fix("question", plain_english("front of?"), "Cosa", "A cosa")
    assert fix.fits("What is the cat in front of?", "Cosa è il gatto davanti?")
    assert not fix.fits("What is in front of the cat?", "Cosa è davanti al gatto?")
