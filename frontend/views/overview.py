"""A project's home page."""

from datetime import date
from typing import NamedTuple

from annotation import pace
from annotation.browsing import flagged_items
from annotation.clusters import all_clusters, find_clusters
from annotation.leases import open_sample_members
from annotation.models import Project, Role, Run, Sample, Score, SplitRole, User
from annotation.stats import SplitStats, project_stats
from frontend.views.base import Context, SignedInRequest, project_page

CHART_HEIGHT = 100


class Step(NamedTuple):
    name: str
    page: str
    role: str
    done: bool
    status: str
    action: str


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
    steps = _steps(project, splits, tally, request.user)
    own_steps = [step for step in steps if request.user.acts_as(step.role)]
    return {
        "splits": splits,
        "steps": [(step, step in own_steps) for step in steps],
        "next_step": next((step for step in own_steps if not step.done), None),
        "tally": tally,
        "sampled": open_sample_members(project).exists(),
        "seconds": seconds,
        "seconds_left": seconds and seconds * tally.wanted,
        "edit_rate": pace.edit_rate(project),
        "bars": _bars(pace.saves_by_day(project)),
        "waiting": flagged_items(project).count(),
    }


def _steps(
    project: Project, splits: dict[str, SplitStats], tally: pace.Tally, user: User
) -> list[Step]:
    items = sum(split.items for split in splits.values())
    untranslated = sum(split.untranslated for split in splits.values())
    samples = Sample.objects.filter(split__project=project)
    sampled, reviewing = samples.count(), samples.filter(is_open=True).exists()
    release = project.releases.first()
    current = release is not None and release.version == project.version
    run = Run.objects.filter(release__project=project).first()
    tests = [name for name, split in splits.items() if split.role == SplitRole.TEST]
    scores = Score.objects.filter(
        run=run, split__in=tests, sampled=True, kind="run", inflected=False
    ).order_by("against", "-pk")
    score = scores.first() if run else None
    # An admin can go on without second opinions, since one person must be able to finish alone.
    to_review = tally.left if user.is_admin else tally.wanted
    clusters = all_clusters(project)
    to_normalise = len(find_clusters(clusters))
    return [
        Step("Import", "data", Role.ADMIN, items > 0, f"{items:,} items", "Import questions"),
        Step(
            "Translate",
            "translation",
            Role.ADMIN,
            items > 0 and not untranslated,
            f"{untranslated:,} to translate" if untranslated or not items else "Nothing left",
            f"Translate {untranslated:,} items",
        ),
        Step(
            "Normalise",
            "answers",
            Role.REVIEWER,
            # It never holds up a team that has gone on to reviewing.
            bool(clusters) and (not to_normalise or sampled > 0),
            f"{to_normalise:,} answers to do" if to_normalise or not clusters else "Nothing left",
            f"Normalise {to_normalise:,} answers",
        ),
        Step(
            "Sample",
            "team",
            Role.ADMIN,
            sampled > 0,
            f"{sampled} drawn" if sampled else "None drawn",
            "Draw a sample to validate",
        ),
        Step(
            "Review",
            "review",
            Role.ANNOTATOR,
            (items > 0 and not to_review) or (sampled > 0 and not reviewing),
            f"{tally.gold:,} of {tally.total:,} gold",
            "Review items",
        ),
        Step(
            "Release",
            "releases",
            Role.ADMIN,
            current,
            f"Release {release.pk}{'' if current else ', outdated'}" if release else "None yet",
            "Cut a release",
        ),
        Step(
            "Train",
            "models",
            Role.ADMIN,
            run is not None,
            f"Run {run.pk}" if run else "No run yet",
            "Train a model",
        ),
        Step(
            "Evaluate",
            "models",
            Role.ADMIN,
            score is not None,
            f"{score.accuracy:.1%} of {score.total:,} on {score.split}, against {score.against}"
            if score
            else "No test score yet",
            "Score the model",
        ),
    ]


def _bars(counts: dict[date, int]) -> list[Bar]:
    if not (most := max(counts.values())):
        return []
    heights = {day: max(1, round(CHART_HEIGHT * count / most)) for day, count in counts.items()}
    return [Bar(day, counts[day], height, CHART_HEIGHT - height) for day, height in heights.items()]
