"""A project in another language, from import to export, with nothing but its code set."""

import csv
import re

import pytest

from annotation.administration.projects import change_settings
from annotation.answers.clusters import all_clusters
from annotation.answers.safe_rules import accept_safe
from annotation.language import grammars
from annotation.language.grammar import grammar_for
from annotation.language.inflecting import inflect
from annotation.measures.quality import quality_reports
from annotation.progress import Progress
from annotation.publishing.exporting import write_export
from annotation.review.browsing import find_items
from annotation.review.cards import open_item
from annotation.risk.scoring import order_scoring
from annotation.samples.sampling import draw_sample, sample_question_ids
from tests import needs
from tests.builders import exported, load, load_pairs, release, run, save, scratch, text_of
from tests.sentences import rows


def card_of(project, question_id, viewer):
    return open_item(project.items.get(question_id=question_id), viewer)


def review_and_export(project, ann, addition):
    """Returns the quality report, after one of five sampled questions got an addition."""
    sampled = sample_question_ids(draw_sample(project.splits.get(), 5, overlap=0))
    texts = {each: text_of(project, each).silver_question for each in sampled}
    texts[sampled[0]] = addition + texts[sampled[0]]
    for question_id, question in texts.items():
        save(project, ann, question_id, question=question, route="sample")
    gold = exported(project, "testdev_gold.json")
    assert {record["question_id"]: record["sent"] for record in gold} == texts
    write_export(release(project), "csv", out := scratch(), Progress())
    with (out / "testdev.csv").open(encoding="utf-8-sig", newline="") as file:
        sheet = {row["question_id"]: row["question"] for row in csv.DictReader(file)}
    assert texts.items() <= sheet.items()
    [report] = quality_reports(project)
    assert 70 < report["overall"]["bleu"]["value"] < 100
    return report


@pytest.mark.parametrize(
    ("language", "direction", "stop", "search", "tokeniser", "addition"),
    [("zh", "ltr", "。", "狗", "zh", "请问"), ("ar", "rtl", "،", "كَلْب", "intl", "من فضلك ")],
)
def test_a_script_without_spaces_or_from_right_to_left_works_throughout(
    empty_project, ann, language, direction, stop, search, tokeniser, addition
):
    project = change_settings(empty_project, language=language)
    assert project.direction == direction and "Italian" not in project.guidelines
    items = rows(language)
    red = items[0][3]
    load_pairs(project, [*items, (*items[0][:3], red + stop)])

    run(order_scoring(project))
    assert not any(card_of(project, f"n{n}", ann).findings for n in range(len(items)))
    accept_safe(project, None)
    assert {each.english: each.labels for each in all_clusters(project)}["red"] == {red: 2}
    assert list(find_items(project, search=search)) == [text_of(project, "n1").pk]
    assert f"tok:{tokeniser}|" in review_and_export(project, ann, addition)["signatures"]["bleu"]


@pytest.mark.parametrize(
    ("language", "model", "search", "written", "tokeniser", "addition"),
    [
        ("de", "opus-mt-en-de", "GROSS", "(?i)gro(ß|ss)", "13a", "Und "),
        ("bn", "opus-mt-en-inc", "কোন", "কোন", "intl", "আর "),
    ],
)
def test_xgqa_works_throughout_and_its_english_answers_are_pointed_out(
    empty_project, admin, ann, client_of, language, model, search, written, tokeniser, addition
):
    project = change_settings(empty_project, language=language)
    assert project.translation_model.endswith(model)
    english, translated = (
        dict(sorted(needs.real_json(f"xgqa/{code}.json.gz").items())[:150])
        for code in ("en", language)
    )
    load(project, source=english, target=translated)
    assert "Next: Translate 150 answers" in client_of(admin).get("/projects/gqa/").text

    run(order_scoring(project))
    assert accept_safe(project, None).rules == 0
    holding = [key for key in english if re.search(written, text_of(project, key).silver_question)]
    assert len(find_items(project, search=search)) == len(holding) > 0
    assert f"tok:{tokeniser}|" in review_and_export(project, ann, addition)["signatures"]["bleu"]


def test_no_italian_rule_touches_german(empty_project, ann):
    """To the Italian grammar, these are an article, a stray capital and a feminine adjective."""
    project = change_settings(empty_project, language="de")
    answers = ["La Mancha", "Stuhl", "bianca"]
    english = "What is the bench in front of?"
    load_pairs(project, [(english, f"a{n}", "Wovor steht sie?", a) for n, a in enumerate(answers)])
    assert accept_safe(project, None).rules == 0
    for number, answer in enumerate(answers):
        card = card_of(project, f"n{number}", ann)
        assert (card.prefill.answer, card.findings) == (answer, [])
        assert save(project, ann, f"n{number}").canonical == answer


@pytest.fixture
def documented_grammar(tmp_path, monkeypatch):
    manual = (needs.ROOT / "docs/languages.md").read_text("utf-8")
    [module] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    (tmp_path / "pt.py").write_text(module, "utf-8")
    monkeypatch.setattr(grammars, "__path__", [*grammars.__path__, str(tmp_path)])
    grammar_for.cache_clear()
    yield
    grammar_for.cache_clear()


def test_the_manuals_one_module_gives_a_language_its_grammar(
    documented_grammar, empty_project, ann
):
    project = change_settings(empty_project, language="pt-AO")
    curtains = "De que cor são as cortinas?"
    load_pairs(
        project,
        [
            ("What color are the curtains?", "white", curtains, "branco"),
            ("What color is the table?", "white", "De que cor é a mesa?", "Branca."),
            ("Who is to the left of the dog?", "boy", "Quem está à direita de o cão?", "menino"),
        ],
    )
    accept_safe(project, None)
    assert all_clusters(project)[0].labels == {"branco": 2}
    prefill = card_of(project, "n0", ann).prefill
    assert (prefill.answer, prefill.reason) == ("brancas", "Agrees with “as cortinas”")
    assert save(project, ann, "n0", answer="brancas").canonical == "branco"
    found = {finding.check for finding in card_of(project, "n2", ann).findings}
    assert found == {"left_right", "uncontracted"}
    assert next(inflect("pt", [{"question": curtains, "answer": "preto"}])).answer == "pretas"
