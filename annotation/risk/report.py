"""What the last scorings say: the corrections to expect, and how each check does."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from annotation.administration.projects import get_split
from annotation.models import Project, State
from annotation.risk.curves import STEPS, found_by_effort
from annotation.risk.findings import check_labels
from annotation.risk.order import is_behind


@dataclass
class CheckReport:
    id: str
    label: str
    silver: int  # hits in silver items
    gold: int  # hits that are still in validated text
    sampled: int  # hits in the machine text of randomly chosen gold items
    corrected: int  # of those, the items that were corrected

    @property
    def precision(self) -> float | None:
        return self.corrected / self.sampled if self.sampled else None


@dataclass
class Point:
    effort: float  # the share of items reviewed, riskiest first
    items: int
    corrections: float
    share: float  # of all the corrections expected
    measured: float | None  # the same share on gold, cross-validated


@dataclass
class RiskReport:
    scored_at: datetime | None
    is_behind: bool
    items: int
    learnt_from: int
    sampled: int
    corrected: int
    curve: list[Point]
    checks: list[CheckReport]


def risk_report(project: Project, split: str = "") -> RiskReport:
    splits = [get_split(project, split)] if split else list(project.splits.all())
    scorings = list(project.scorings.filter(split__in=splits).order_by("-scored_at"))
    learnt = scorings[0].learnt if scorings else {}
    risks = sum((Counter(dict(each.risks)) for each in scorings), Counter[float]())
    silver, gold = (
        sum((Counter(each.hits.get(state)) for each in scorings), Counter[str]())
        for state in (State.SILVER, State.GOLD)
    )
    counts = [silver, gold, *(Counter[str](learnt.get(key)) for key in ("hits", "corrected_hits"))]
    return RiskReport(
        scored_at=scorings[-1].scored_at if scorings else None,
        is_behind=len(scorings) < len(splits) or any(is_behind(s, project) for s in scorings),
        items=risks.total(),
        learnt_from=learnt.get("examples", 0),
        sampled=learnt.get("sampled", 0),
        corrected=learnt.get("corrected", 0),
        curve=_curve(risks, learnt.get("curve")) if risks else [],
        checks=[
            CheckReport(check, label, *(each[check] for each in counts))
            for check, label in check_labels(project).items()
        ],
    )


def _curve(risks: Counter[float], measured: list[float] | None) -> list[Point]:
    expected = found_by_effort(sorted(risks.items(), reverse=True))
    return [
        Point(
            effort=step / STEPS,
            items=round(risks.total() * step / STEPS),
            corrections=found,
            share=found / expected[-1],
            measured=measured[step] / measured[-1] if measured else None,
        )
        for step, found in enumerate(expected)
    ]
