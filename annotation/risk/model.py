"""The risk model: one regression for the question and one for the answer. It needs no Django."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

from annotation.language.checks.base import ANSWER, QUESTION, Check, Finding, Pair
from annotation.language.checks.english import is_yes_or_no, stranded_preposition
from annotation.risk.regression import Belief, fit, logit, sigmoid

BASE_RATE = 0.05  # for a field about which nothing is known
WORD_BELIEF = {QUESTION: Belief(0, 0.5), ANSWER: Belief(0, 0.8)}
# Features that are no word have a `#`, at which words are split.
BELIEFS = {
    "#always": Belief(logit(BASE_RATE), 1.5),
    "#stranded": Belief(0.5, 0.7),
    "#odd length": Belief(0.5, 0.7),
    "#long": Belief(0.2, 0.5),
    "#yes or no": Belief(-4, 1),
    "#same as English": Belief(0.5, 0.7),
    "#doubt": Belief(0.12, 0.08),  # once for each step of lost confidence
}
DOUBT_STEPS = 20
# Ideographs and scripts that have no spaces count letter by letter.
TOKEN = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff?]|[^\s\u0e00-\u0eff\u3040-\u9fff?#,.'\u2019]+")


class Features(NamedTuple):
    question: list[str]
    answer: list[str]


class Example(NamedTuple):
    features: Features
    question_corrected: bool
    answer_corrected: bool

    @property
    def corrected(self) -> bool:
        return self.question_corrected or self.answer_corrected


def features_of(pair: Pair, findings: Sequence[Finding], confidence: float | None) -> Features:
    english = ["^", *TOKEN.findall(pair.english_question.upper())]  # apart from the other words
    target = ["^", *TOKEN.findall(pair.question.lower())]
    words = {*english, *target, *map(" ".join, pairwise(english)), *map(" ".join, pairwise(target))}
    shared = ["#always", *repeat("#doubt", _doubt(confidence))]
    question = [*shared, *words]
    if stranded_preposition(pair.english_question):
        question.append("#stranded")
    if pair.english_question and not 0.8 < len(pair.question) / len(pair.english_question) < 1.5:
        question.append("#odd length")
    if len(english) > 14:
        question.append("#long")

    source, given = pair.english_answer.upper(), pair.answer.lower()
    if is_yes_or_no(source):
        answer = ["#always", "#yes or no"]
    else:
        answer = [*shared, f"={source}", f"={given}", f"={source}={given}", " ".join(english[:3])]
        answer += [f"~{word}" for word in given.split()]
        if source.lower() == given:
            answer.append("#same as English")
    features = Features(question, answer)
    for check, field in {finding[:2] for finding in findings}:
        getattr(features, field).append(f"#{check}")
    return features


class RiskModel:
    def __init__(self, checks: Sequence[Check], examples: Sequence[Example] = ()) -> None:
        beliefs = BELIEFS | {
            f"#{check.id}": Belief(logit(check.prior) - logit(BASE_RATE), 0.7) for check in checks
        }
        self.question = fit(
            [each.features.question for each in examples],
            [each.question_corrected for each in examples],
            beliefs,
            WORD_BELIEF[QUESTION],
        )
        self.answer = fit(
            [each.features.answer for each in examples],
            [each.answer_corrected for each in examples],
            beliefs,
            WORD_BELIEF[ANSWER],
        )

    def risk(self, features: Features) -> float:
        """The probability that at least one of the two fields needs a correction."""
        question = math.fsum(map(self.question.get, features.question, repeat(0.0)))
        answer = math.fsum(map(self.answer.get, features.answer, repeat(0.0)))
        return 1 - sigmoid(-question) * sigmoid(-answer)


def cross_validated(
    checks: Sequence[Check], examples: Sequence[Example], folds: int = 5
) -> list[float]:
    """Each example's risk, from a model that did not learn from it."""
    models = [
        RiskModel(checks, [each for n, each in enumerate(examples) if n % folds != fold])
        for fold in range(folds)
    ]
    return [models[n % folds].risk(each.features) for n, each in enumerate(examples)]


def _doubt(confidence: float | None) -> int:
    return 0 if confidence is None else round((1 - confidence) * DOUBT_STEPS)
