import numpy as np
import pytest
from sacrebleu import sentence_chrf

from annotation.measures.reliability import krippendorff_alpha, project_agreement
from annotation.samples.sampling import draw_sample
from tests.builders import (
    save,
    save_blind,
)


@pytest.mark.parametrize(
    ("observers", "published"),
    [
        (["0100000010", "1110010000"], 0.095),
        (["aabbdcccedda", "babbbccceddd"], 0.692),
        (["123321412...", "1233224125.3", ".3332342251.", "12332441251."], 0.743),
    ],
)
def test_alpha_matches_the_examples_in_computing_krippendorffs_alpha_reliability(
    observers, published
):
    units = ["".join(unit).replace(".", "") for unit in zip(*observers, strict=True)]
    pairable = [unit for unit in units if len(unit) > 1]
    assert krippendorff_alpha(pairable)(np.ones(len(pairable))) == pytest.approx(
        published, abs=5e-4
    )


def test_agreement_counts_blind_pairs_alone(project, ann, bob, reviewer):
    draw_sample(project.splits.get(), overlap=1)
    assert project_agreement(project).items == 0
    for question_id in ("q1", "q2", "q3", "q4", "q5"):
        save_blind(project, ann, question_id, **{"answer": "nera"} if question_id == "q1" else {})
    save_blind(project, bob, "q1", answer="nera")
    save_blind(project, bob, "q2", question="Che colore ha la tazza 2?")
    save_blind(project, bob, "q3")
    save_blind(project, bob, "q4")
    save(project, reviewer, "q5", answer="vista")

    agreement = project_agreement(project)
    one, other = "Che colore ha la tazza 2?", "Di che colore è la tazza 2?"
    differing = (sentence_chrf(one, [other]).score + sentence_chrf(other, [one]).score) / 2
    assert agreement.items == 4
    assert agreement.answer_alpha.value == 1
    assert agreement.needed_change_alpha.value == pytest.approx(1 - 7 * 2 / (2 * 3 * 5))
    assert agreement.question_chrf.value == pytest.approx((300 + differing) / 4)
    assert (
        agreement.question_chrf.low < agreement.question_chrf.value < agreement.question_chrf.high
    )


def test_alpha_is_undefined_when_nobody_changed_anything(project, ann, bob):
    draw_sample(project.splits.get(), overlap=1)
    for person in (ann, bob):
        save_blind(project, person, "q1")
    assert project_agreement(project).needed_change_alpha is None
