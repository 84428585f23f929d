import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.errors import Refused
from annotation.measures import quality
from annotation.measures.closeness import Closeness, bleu_tokeniser
from annotation.models import Silver
from annotation.review.leases import Request, lease_items
from annotation.samples.audits import apportion, draw_audit
from annotation.samples.sampling import draw_sample
from tests import needs
from tests.builders import changed, english, italian, load, save

SENTENCES = st.lists(st.sampled_from(["il", "gatto", "è", "qui?"]), max_size=7).map(" ".join)


def report(project, key=None):
    return quality.quality_reports(project, key)[0]


def test_the_published_gold_gives_a_bleu_of_95_08(empty_project):
    gold = needs.real_json("it/testdev_gold.json.gz")
    load(empty_project, target=needs.real_json("it/testdev.json.gz"), gold=gold)
    found = report(empty_project, "gold-testdev")
    bleu = found["overall"]["bleu"]
    assert bleu["low"] < round(bleu["value"], 2) == 95.08 < bleu["high"] < bleu["low"] + 2
    assert found["overall"]["unchanged"]["value"] == 1 - 196 / 2000
    assert (found["size"], found["left_out"]) == (2000, {})
    assert "tok:13a" in found["signatures"]["bleu"]


@settings(max_examples=8)
@given(st.lists(st.tuples(SENTENCES, SENTENCES, st.booleans()), min_size=1, max_size=6))
def test_the_scores_of_any_part_are_sacrebleus_own(rows):
    machine, human, among = zip(("uno", "due", True), *rows, strict=True)
    scores = Closeness(machine, human, "it").scores(among)
    ours, theirs = (
        [text for text, kept in zip(side, among, strict=True) if kept] for side in (machine, human)
    )
    assert scores["bleu"]["value"] == pytest.approx(sacrebleu.corpus_bleu(ours, [theirs]).score)
    assert scores["chrf"]["value"] == pytest.approx(sacrebleu.corpus_chrf(ours, [theirs]).score)


def test_each_script_has_a_tokeniser_that_finds_its_words():
    languages = {"it": "13a", "ru": "13a", "zh": "zh", "zh-TW": "zh", "ja": "char", "th": "char"}
    languages |= {"ko": "char", "ar": "intl", "bn": "intl", "sr-Latn": "13a"}
    assert {language: bleu_tokeniser(language) for language in languages} == languages
    one_character_apart = Closeness(["这个杯子是什么颜色的"], ["那个杯子是什么颜色的"], "zh")
    assert one_character_apart.scores()["bleu"]["value"] > 80


@given(st.integers(0, 500), st.lists(st.integers(0, 1000), min_size=1).filter(any))
def test_shares_add_up_and_follow_their_weights(total, weights):
    shares = apportion(total, weights)
    assert sum(shares) == total
    assert all(abs(s - total * w / sum(weights)) < 1 for s, w in zip(shares, weights, strict=True))


def test_an_audit_is_half_training_and_half_test_and_the_queue_serves_it(project, ann):
    with pytest.raises(Refused, match="training splits"):
        draw_audit(project)
    load(project, "train", target=italian(30, 7))
    load(project, "train2", target=italian(10, 37))
    load(project, "valid", target=italian(9, 47))
    with pytest.raises(Refused, match="2 to 12 items"):
        draw_audit(project, 14)
    audit = draw_audit(project, 8, seed=1)
    sizes = {sample.split.name: sample.size for sample in audit.samples.all()}
    assert sizes == {"train": 3, "train2": 1, "testdev": 4}
    assert draw_audit(project, 8, seed=1) == audit

    served = project.items.filter(pk__in=lease_items(project, ann, Request()).item_pks)
    for number, item in enumerate(served):
        save(project, ann, item.question_id, **{"question": "Altra?"} if number < 2 else {})
    found = report(project)
    assert (found["sample"], found["scored_by_split"]) == (f"audit-{audit.pk}", sizes)
    assert (found["complete"], found["overall"]["unchanged"]["value"]) == (True, 6 / 8)


def test_every_item_of_a_sample_is_scored_or_counted_with_its_reason(empty_project, reviewer):
    load(empty_project, source=english(7), target=italian(6))
    draw_sample(empty_project.splits.get(), overlap=0)
    Silver.objects.filter(item__question_id="q1").update(question="", method="failed")
    save(empty_project, reviewer, "q1", question="Di che colore è la tazza 1?")
    save(empty_project, reviewer, "q2")
    save(empty_project, reviewer, "q3", verdict="flag", reason="photo")
    save(empty_project, reviewer, "q4", verdict="exclude", comment="Blurred")
    found = report(empty_project)
    assert found["left_out"] == {
        quality.WAITING: 2,
        quality.UNRESOLVED: 1,
        quality.EXCLUDED: 1,
        quality.UNTRANSLATED: 1,
    }
    assert (found["size"], found["overall"]["items"], found["complete"]) == (7, 2, False)
    assert found["overall"]["bleu"]["value"] < 50  # the failure counts against the machine


def test_items_that_were_sought_out_do_not_tilt_an_estimate(project, ann):
    save(project, ann, "q1", question="Altra?", route="search")
    assert quality.quality_reports(project) == []
    draw_sample(project.splits.get(), overlap=0)
    for number in range(2, 6):
        save(project, ann, f"q{number}")
    assert report(project)["overall"]["unchanged"]["value"] == 1
    assert report(project)["left_out"] == {quality.WAITING: 1, quality.OUT_OF_TURN: 1}
    save(project, ann, "q6")
    assert report(project)["overall"]["unchanged"]["value"] == 5 / 6


def test_a_correction_is_compared_with_what_was_shown_and_by_type(
    empty_project, ann, client_of, reviewer
):
    official = {
        f"q{n}": {"imageId": "p1", "question": "?", "answer": "a", "types": {"structural": kind}}
        for n, kind in [(1, "query"), (2, "verify")]
    }
    load(empty_project, source=official, target=italian(3))
    sample = draw_sample(empty_project.splits.get(), overlap=0)
    for question_id, edit in [("q1", {}), ("q2", {"question": "Altra?"}), ("q3", {})]:
        save(empty_project, ann, question_id, **edit)
    load(empty_project, target=[changed(record, "Altra?") for record in italian(3)])
    api = client_of(reviewer)
    [found] = api.get("/api/projects/gqa/quality/", {"sample": f"sample-{sample.pk}"}).json()
    unchanged = {name: each["unchanged"]["value"] for name, each in found["by_type"].items()}
    assert unchanged == {"query": 1, "verify": 0, "no type": 1}
    assert api.get("/api/projects/gqa/quality/", {"sample": "audit-0"}).status_code == 400
