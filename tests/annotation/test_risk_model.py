"""The risk model, with no database."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.language.checks.base import Pair
from annotation.language.checks.checker import Checker
from annotation.risk.curves import found_by_effort
from annotation.risk.features import Describer
from annotation.risk.model import Example, RiskModel, cross_validated
from annotation.risk.regression import Belief, fit, sigmoid

CHECKER = Checker("fi", "kyllä", "ei")


def features(question, confidence=None, describer=None):
    pair = Pair("Is the cup red?", "no", question, "ei")
    return (describer or Describer()).features(pair, CHECKER.findings(pair), confidence)


def test_with_no_gold_findings_doubt_and_rare_words_raise_the_risk():
    risk = RiskModel(CHECKER.checks).risk
    describer = Describer(["Onko kuppi punainen?"] * 500)
    plain = risk(features("Onko kuppi punainen?", describer=describer))
    assert plain < 0.1 < 0.5 < risk(features("Onko kuppi punainen"))
    assert plain < risk(features("Onko pokaali punainen?", describer=describer))
    by_confidence = [risk(features("Onko kuppi punainen?", each)) for each in (1, 0.7, 0.2)]
    assert plain == by_confidence[0] < by_confidence[1] < by_confidence[2]


def test_gold_teaches_a_word_and_overrules_a_check():
    wrong, unmarked = features("Onko pokaali punainen?"), features("Onko kuppi punainen")
    examples = [Example(wrong, True, False), Example(unmarked, False, False)] * 100
    model = RiskModel(CHECKER.checks, examples)
    assert model.risk(unmarked) < 0.2 < 0.8 < model.risk(wrong)


def test_cross_validation_finds_nothing_in_noise():
    generator = random.Random(0)
    examples = [
        Example(features(f"Onko kuppi{n} punainen{n}?"), generator.random() < 0.3, False)
        for n in range(400)
    ]
    risks = cross_validated(CHECKER.checks, examples)
    ranked = [
        each.corrected for _, each in sorted(zip(risks, examples, strict=True), key=lambda p: -p[0])
    ]
    assert sum(ranked[:200]) / sum(ranked) < 0.6


@given(
    st.lists(st.tuples(st.lists(st.sampled_from("abcd"), max_size=4), st.booleans()), max_size=30)
)
def test_the_weights_are_the_most_probable_ones(examples):
    rows, labels = [row for row, _ in examples], [label for _, label in examples]
    beliefs = {"a": Belief(2, 0.5)}
    weights = fit(rows, labels, beliefs, Belief(0, 1))
    for name, weight in weights.items():
        mean, spread = beliefs.get(name, (0, 1))
        slope = sum(
            row.count(name) * (sigmoid(sum(map(weights.get, row))) - label)
            for row, label in examples
        )
        assert slope + (weight - mean) / spread**2 == pytest.approx(0, abs=0.02)


def test_the_curve_spreads_equal_risks_evenly():
    curve = found_by_effort([(0.5, 20), (0.1, 80)])
    assert [curve[step] for step in (0, 5, 10, 30, 50)] == pytest.approx([0, 5, 10, 14, 18])
