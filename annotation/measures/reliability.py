"""How well two people agree on the items that they judged blind."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
from sacrebleu import CHRF

from annotation.measures.estimates import Estimate, Statistic, bootstrap
from annotation.models import Project, Revision, SampleItem, Verdict


class Agreement(NamedTuple):
    """A measure is None when the judgements do not vary enough to define it."""

    items: int
    needed_change_alpha: Estimate | None
    answer_alpha: Estimate | None
    question_chrf: Estimate | None


def project_agreement(project: Project) -> Agreement:
    pairs = _blind_pairs(project)
    if not pairs:
        return Agreement(0, None, None, None)
    changed = [[_needed_change(revision) for revision in pair] for pair in pairs]
    answers = [[revision.answer for revision in pair] for pair in pairs]
    statistics = (krippendorff_alpha(changed), krippendorff_alpha(answers), _mean_chrf(pairs))
    return Agreement(len(pairs), *(_bootstrap(each, len(pairs)) for each in statistics))


def krippendorff_alpha(units: Sequence[Sequence[Hashable]]) -> Statistic:
    """Alpha for nominal values. Each unit holds the two or more values that it was given."""
    codes: dict[Hashable, int] = {}
    values = np.array([codes.setdefault(value, len(codes)) for unit in units for value in unit])
    sizes = np.array([len(unit) for unit in units])
    matches = np.array([sum(count**2 for count in Counter(unit).values()) for unit in units])
    disagreement = (sizes**2 - matches) / (sizes - 1)

    def alpha(weights: np.ndarray) -> float:
        totals = np.bincount(values, np.repeat(weights, sizes))
        expected = (totals.sum() ** 2 - (totals**2).sum()) / (totals.sum() - 1)
        return float(1 - disagreement @ weights / expected) if expected else np.nan

    return alpha


def _mean_chrf(pairs: list[list[Revision]]) -> Statistic:
    chrf = CHRF()

    def both_ways(one: str, other: str) -> float:
        if one == other:
            return 100.0
        return (
            chrf.sentence_score(one, [other]).score + chrf.sentence_score(other, [one]).score
        ) / 2

    scores = np.array([both_ways(first.question, second.question) for first, second in pairs])
    return lambda weights: float(np.average(scores, weights=weights))


def _bootstrap(statistic: Statistic, size: int) -> Estimate | None:
    return None if np.isnan(statistic(np.ones(size))) else bootstrap(statistic, size)


def _needed_change(revision: Revision) -> bool:
    shown = revision.shown_silver
    return not shown or revision.text != (shown.question, shown.answer)


def _blind_pairs(project: Project) -> list[list[Revision]]:
    overlap = SampleItem.objects.filter(sample__split__project=project, overlap=True)
    revisions = Revision.objects.filter(
        item__in=overlap.values("item"), blind=True, undone_by=None, verdict=Verdict.VALIDATE
    )
    pairs = []
    in_order = revisions.select_related("shown_silver").order_by("item", "pk")
    for _, group in groupby(in_order, lambda revision: revision.item_id):
        by_author = {revision.author_id: revision for revision in group}
        if len(by_author) > 1:
            pairs.append(list(by_author.values())[:2])
    return pairs
