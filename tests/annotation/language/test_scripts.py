# ruff: noqa: RUF001
"""Nothing may assume the Latin alphabet."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.faults import loops
from annotation.language.answers import AnswerForms
from annotation.language.checks.base import Pair, Term, Wording
from annotation.language.checks.checker import Checker
from annotation.language.checks.words import any_of
from annotation.language.defaults import YES_AND_NO, default_settings
from annotation.language.folding import fold
from annotation.language.senses import Sense, Use
from tests.sentences import TRANSLATED, rows
from translation_worker.answers import extract, repeats_question, without_sentence_capital


def findings(language, *texts, glossary=(), **others):
    return Checker(language, *YES_AND_NO[language], glossary).findings(Pair(*texts, **others))


def checks(language, *texts, **options):
    return {finding.check for finding in findings(language, *texts, **options)}


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        ("STRASSE", "Straße"),
        ("KIRMIZI", "kırmızı"),
        ("inek", "İnek"),
        ("احمر", "أَحْمَر"),
        ("كيف", "کیف"),
        ("כלב", "כֶּלֶב"),
        ("ｶﾞﾗｽ", "ガラス"),
        ("2টি", "২টি"),
        ("র্যাকেট", "র\u200d্যাকেট"),
    ],
)
def test_what_writers_may_leave_out_or_vary_does_not_count(typed, text):
    assert fold(typed) == fold(text)


@pytest.mark.parametrize(
    ("typed", "text"), [("か", "が"), ("ハ", "パン"), ("하", "한"), ("কে", "কোট"), ("কল", "কাল")]
)
def test_marks_that_make_another_letter_do_count(typed, text):
    assert fold(typed) not in fold(text)


@given(st.text())
def test_folded_text_stays_as_it_is(text):
    assert fold(fold(text)) == fold(text)


def test_a_word_that_differs_from_yes_in_its_tone_is_another_answer():
    assert AnswerForms("vi", "có", "không").canonical("cỏ") == "cỏ"
    assert AnswerForms("vi", "có", "không").canonical("Co.") == "có"
    assert checks("vi", "What is the cow eating?", "grass", "Con bò đang ăn gì?", "cỏ") == set()
    assert checks("vi", "Is there a cow?", "yes", "Có con bò nào không?", "cỏ") == {"yes_no"}


@pytest.mark.parametrize("language", TRANSLATED)
def test_no_check_warns_of_a_sound_translation(language):
    assert [found for row in rows(language) for found in findings(language, *row)] == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_checks_find_faults_in_any_script(language):
    colour, dog, hat, cup, _, furniture, _, cats = rows(language)
    assert "yes_no" in checks(language, *dog[:3], hat[3])
    assert "looping" in checks(language, *colour[:2], f"{colour[2]} {colour[2]}", colour[3])
    assert "looping" in checks(language, *colour[:3], " ".join([colour[3]] * 3))
    assert "not_an_option" in checks(language, *cup[:3], colour[3])
    assert "truncated" in checks(language, *furniture[:2], furniture[2][:4], furniture[3])
    assert "lost_number" in checks(language, *cats[:2], dog[2], cats[3])
    assert checks(language, *cup[:3], "white") == {"untranslated"}


def test_a_vowel_sign_ends_no_word():
    assert not loops("uncle", "কাকাকে")
    assert loops("chair", "เก้าอี้" * 4)
    assert any_of("না").search("লাল না নীল") and not any_of("না").search("নানী নারী")
    assert any_of("左").search("T恤在椅子左边")


def test_only_the_characters_that_differ_from_the_usual_wording_are_marked():
    usual = [Wording("汽车是什么颜色的？", validated=2)]
    question = "卡车是什么颜色的？"
    [found] = findings(
        "zh", "What color is the car?", "red", question, "红色", other_questions=usual
    )
    assert [question[slice(*span)] for span in found.spans] == ["卡"]


@pytest.mark.parametrize(
    ("language", "term", "right", "wrong"),
    [
        ("zh", "公共汽车", "公共汽车在哪里？", "公共汽船在哪里？"),
        ("ar", "حافلة", "أين الحافلة الآن؟", "أين السيارة الآن؟"),
        ("de", "Omnibus", "Wo ist der Reiseomnibus?", "Wo ist der Wagen?"),
    ],
)
def test_the_glossary_finds_a_term_inside_a_written_word(language, term, right, wrong):
    glossary = [Term("bus", term)]
    assert "glossary" not in checks(
        language, "Where is the bus?", "", right, "x", glossary=glossary
    )
    assert "glossary" in checks(language, "Where is the bus?", "", wrong, "x", glossary=glossary)


@pytest.mark.parametrize(
    ("word", "question", "covered"),
    [
        ("кот", "Где кот?", True),
        ("кот", "Который стул?", False),
        ("man", "the man's hat", True),
        ("键盘", "键盘旁边是什么？", True),
        ("كلب", "أين الكلب؟", True),
    ],
)
def test_a_senses_words_are_found_in_any_script(word, question, covered):
    assert Sense("words", (word,), "x").covers(Use("", "", questions=question)) == covered


def test_an_answer_is_taken_out_of_a_models_output_in_any_script():
    assert extract("dog", "「犬」。") == "犬"
    assert extract("dog", "، كلب.") == "كلب"
    assert extract("dog", "狗。它在跑。") == ""
    assert repeats_question("What is he riding?", "bike", "男孩在骑什么？", "男孩在骑什么自行车")
    assert not repeats_question("What is he riding?", "bike", "男孩在骑什么？", "自行车")


@pytest.mark.parametrize(
    ("written", "kept"), [("İnek", "inek"), ("Işık", "ışık"), ("Isola", "isola")]
)
def test_a_sentences_capital_becomes_the_right_small_letter(written, kept):
    assert without_sentence_capital("x", written, "?", capitalised_nouns=False) == kept


def test_traditional_chinese_is_asked_for_in_its_own_script():
    assert default_settings("zh-TW")["translation_prefix"] == ">>cmn_Hant<< "
    assert default_settings("zh")["translation_prefix"] == ">>cmn_Hans<< "
