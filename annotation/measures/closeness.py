"""How close machine questions are to people's: BLEU, chrF and the share that is the same."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from babel.core import get_global, parse_locale
from sacrebleu import BLEU, CHRF
from sacrebleu.metrics.base import Metric

from annotation.language import locale_of
from annotation.measures.estimates import Estimate, bootstrap

# Japanese and Korean would otherwise need MeCab and its dictionaries.
UNSPACED_SCRIPTS = {"Jpan", "Khmr", "Kore", "Laoo", "Mymr", "Thai", "Tibt"}
ASCII_PUNCTUATION_SCRIPTS = {"Cyrl", "Grek", "Latn"}


def bleu_tokeniser(language: str) -> str:
    """sacreBLEU's default splits at spaces and ASCII punctuation, which not every script has."""
    locale = locale_of(language)
    likely = get_global("likely_subtags").get(locale.language, "en_Latn")
    script = locale.script or parse_locale(likely)[2]
    if script in ("Hans", "Hant"):
        return "zh"
    if script in UNSPACED_SCRIPTS:
        return "char"
    return "13a" if script in ASCII_PUNCTUATION_SCRIPTS else "intl"


@dataclass(frozen=True)
class Tallies:
    """One metric's counts, an item to a row. Any resample's score follows from their sum."""

    metric: Metric
    rows: np.ndarray

    @classmethod
    def of(cls, metric: Metric, machine: Sequence[str], human: Sequence[str]) -> Self:
        # sacreBLEU's own significance tests are built on these two private methods.
        return cls(metric, np.array(metric._extract_corpus_statistics(machine, [human]), float))

    def score(self, weights: np.ndarray) -> float:
        return self.metric._compute_score_from_stats((weights @ self.rows).tolist()).score


class Closeness:
    def __init__(self, machine: Sequence[str], human: Sequence[str], language: str) -> None:
        bleu = BLEU(tokenize=bleu_tokeniser(language), force=True)
        self.bleu = Tallies.of(bleu, machine, human)
        self.chrf = Tallies.of(CHRF(), machine, human)
        self.same = np.array([one == other for one, other in zip(machine, human, strict=True)])

    def scores(self, among: Sequence[bool] | None = None) -> dict[str, Any]:
        chosen = slice(None) if among is None else np.array(among)
        same = self.same[chosen]
        statistics = {
            "bleu": replace(self.bleu, rows=self.bleu.rows[chosen]).score,
            "chrf": replace(self.chrf, rows=self.chrf.rows[chosen]).score,
            "unchanged": lambda weights: float(weights @ same / len(same)),
        }
        estimates = {name: bootstrap(each, len(same)) for name, each in statistics.items()}
        return {"items": len(same)} | {name: each._asdict() for name, each in estimates.items()}

    def bleu_gain_over(self, other: Self) -> Estimate:
        """Paired: both are scored on the same resamples of the same items."""
        return bootstrap(
            lambda each: self.bleu.score(each) - other.bleu.score(each), len(self.same)
        )

    @property
    def signatures(self) -> dict[str, str]:
        return {
            "bleu": str(self.bleu.metric.get_signature()),
            "chrf": str(self.chrf.metric.get_signature()),
        }
