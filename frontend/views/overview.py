"""A project's home page."""

from datetime import date
from typing import NamedTuple

from annotation.measures.counts import project_stats
from annotation.models import Project, Role
from annotation.review import pace
from annotation.review.browsing import flagged_items
from annotation.review.sample_work import open_sample_members
from frontend.steps import project_steps
from frontend.views.base import Context, SignedInRequest, project_page

CHART_HEIGHT = 100


class Bar(NamedTuple):
    day: date
    saves: int
    height: int
    top: int


@project_page("overview", Role.ANNOTATOR)
def overview(request: SignedInRequest, project: Project) -> Context:
    splits = project_stats(project)
    tally = pace.queue_tally(project)
    seconds = pace.seconds_per_item(project)
    steps = project_steps(project, splits, tally, request.user)
    own_steps = [step for step in steps if request.user.acts_as(step.role)]
    return {
        "splits": splits,
        "steps": [(step, step in own_steps) for step in steps],
        "next_step": next((step for step in own_steps if not (step.done or step.can_wait)), None),
        "tally": tally,
        "sampled": open_sample_members(project).exists(),
        "seconds": seconds,
        "seconds_left": seconds and seconds * tally.wanted,
        "edit_rate": pace.edit_rate(project),
        "bars": _bars(pace.saves_by_day(project)),
        "waiting": flagged_items(project).count(),
    }


def _bars(counts: dict[date, int]) -> list[Bar]:
    if not (most := max(counts.values())):
        return []
    heights = {day: max(1, round(CHART_HEIGHT * count / most)) for day, count in counts.items()}
    return [Bar(day, counts[day], height, CHART_HEIGHT - height) for day, height in heights.items()]
