from django.urls import path

from annotation.models import Project, Role
from annotation.risk.order import last_scoring_job
from annotation.risk.report import Point, risk_report
from frontend.views.base import Context, SignedInRequest, project_page

MILESTONES = (0.1, 0.2, 0.3, 0.5, 1)


def _line(curve: list[Point], part: str) -> str:
    """Its points in an SVG square of 100."""
    return " ".join(f"{100 * p.effort:g},{100 * (1 - getattr(p, part)):.1f}" for p in curve)


@project_page("risk", Role.REVIEWER)
def risk(request: SignedInRequest, project: Project) -> Context:
    split = request.GET.get("split", "")
    report = risk_report(project, split)
    is_measured = bool(report.curve) and report.curve[0].measured is not None
    return {
        "report": report,
        "split": split,
        "splits": project.splits.all(),
        "job": last_scoring_job(project),
        "expected": _line(report.curve, "share"),
        "measured": _line(report.curve, "measured") if is_measured else "",
        "milestones": [each for each in report.curve if each.effort in MILESTONES],
        "checks": sorted(report.checks, key=lambda check: -check.silver),
    }


routes = [path("risk/", risk, name="risk")]
