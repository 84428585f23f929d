"""The risk model: one regression for the question and one for the answer. It needs no Django."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from annotation.language.checks.base import Check
from annotation.risk.features import BASE_RATE, BELIEFS, Features
from annotation.risk.regression import Belief, fit, logit, sigmoid

QUESTION_WORD, ANSWER_WORD = Belief(0, 0.35), Belief(0, 0.8)


class Example(NamedTuple):
    features: Features
    question_corrected: bool
    answer_corrected: bool

    @property
    def corrected(self) -> bool:
        return self.question_corrected or self.answer_corrected


class RiskModel:
    def __init__(self, checks: Sequence[Check], examples: Sequence[Example] = ()) -> None:
        beliefs = BELIEFS | {
            f"#{check.id}": Belief(logit(check.prior) - logit(BASE_RATE), 0.7) for check in checks
        }
        self.question = fit(
            [each.features.question for each in examples],
            [each.question_corrected for each in examples],
            beliefs,
            QUESTION_WORD,
        )
        self.answer = fit(
            [each.features.answer for each in examples],
            [each.answer_corrected for each in examples],
            beliefs,
            ANSWER_WORD,
        )

    def risk(self, features: Features) -> float:
        """The probability that at least one of the two fields needs a correction."""
        question = sum(map(self.question.get, features.question, repeat(0.0)))
        answer = sum(map(self.answer.get, features.answer, repeat(0.0)))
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
