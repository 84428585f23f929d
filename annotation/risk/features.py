"""What the risk model sees of an item. It knows no language but English, and needs no Django."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from annotation.language.checks.base import QUESTION, Finding, Pair
from annotation.language.checks.english import is_yes_or_no, stranded_preposition
from annotation.language.phrases import width
from annotation.risk.regression import Belief, logit

BASE_RATE = 0.04  # for a field about which nothing is known
# Features that are no words begin with `#`, which no word holds. Some count more than once.
BELIEFS = {
    "#always": Belief(logit(BASE_RATE), 1.5),
    "#stranded": Belief(0.5, 0.7),
    "#shorter": Belief(0.25, 0.3),
    "#far longer": Belief(0.5, 0.7),
    "#rare word": Belief(0.5, 0.5),
    "#yes or no": Belief(-4, 1),
    "#same as English": Belief(0.5, 0.7),
    "#doubt": Belief(0.12, 0.08),
}
DOUBT_STEPS = 20  # from full confidence to none
SHORTER_THAN, FAR_LONGER = (0.8, 0.9, 1), 1.5  # of the English question's length
RARE_SHARE = 1 / 2000  # of questions
FEWEST_QUESTIONS = 500  # with fewer, every word is rare
# Scripts that count letter by letter, and question marks.
_SINGLE = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff?\u061f\uff1f"
TOKEN = re.compile(rf"[{_SINGLE}]|[^\s{_SINGLE}#,.'\u2019]+")


class Features(NamedTuple):
    question: list[str]
    answer: list[str]


class Describer:
    """Takes some of the project's machine questions: a word rare there is often a wrong sense."""

    def __init__(self, questions: Sequence[str] = ()) -> None:
        counts = Counter(word for each in questions for word in set(_tokens(each.lower())))
        rare = max(1, len(questions) * RARE_SHARE)
        self.common = {word for word, count in counts.items() if count > rare}
        self.knows_words = len(questions) >= FEWEST_QUESTIONS

    def features(
        self, pair: Pair, findings: Sequence[Finding], confidence: float | None = None
    ) -> Features:
        english = _tokens(pair.english_question.upper())  # in capitals, to stand apart
        doubt = [] if confidence is None else ["#doubt"] * round((1 - confidence) * DOUBT_STEPS)
        explained = any(finding.field == QUESTION for finding in findings)
        question = self._question(pair, english, explained) + doubt
        features = Features(question, _answer(pair, english, doubt))
        for check, field in dict.fromkeys(finding[:2] for finding in findings):
            getattr(features, field).append(f"#{check}")
        return features

    def _question(self, pair: Pair, english: list[str], explained: bool) -> list[str]:
        target = _tokens(pair.question.lower())
        found = ["#always"]
        # Riskiest first serves hits first, and their harmless words would take the blame.
        if not explained:
            pairs = map(" ".join, [*pairwise(english), *pairwise(target)])
            found += dict.fromkeys([*english, *target, *pairs])
        if stranded_preposition(pair.english_question):
            found.append("#stranded")
        if self.knows_words and not self.common.issuperset(target):
            found.append("#rare word")
        if pair.english_question:
            ratio = width(pair.question) / len(pair.english_question)
            found += ["#shorter" for limit in SHORTER_THAN if ratio < limit]
            found += ["#far longer"] * (ratio > FAR_LONGER)
        return found


def _answer(pair: Pair, english: list[str], doubt: list[str]) -> list[str]:
    source, given = pair.english_answer.upper(), pair.answer.lower()
    if is_yes_or_no(source):
        return ["#always", "#yes or no"]
    opening = " ".join(english[:3])
    found = ["#always", *doubt, opening, f"={source}", f"={given}", f"={source}={given}"]
    found += TOKEN.findall(given)
    return found + ["#same as English"] * (source.lower() == given)


def _tokens(text: str) -> list[str]:
    return ["^", *TOKEN.findall(text)]
