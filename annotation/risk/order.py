"""Riskiest first, and keeping that order fresh."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.administration.projects import get_split
from annotation.catalogue import Catalogue, Mask
from annotation.chunking import chunks
from annotation.jobs.lifecycle import send
from annotation.models import Job, Project, State
from annotation.models.checks import Hit, Risk, Scoring
from annotation.risk.scoring import order_scoring
from annotation.storage.database import locked
from annotation.storage.texts import revised_items

RANKED_AT_ONCE = 2000
FEWEST_CHANGES = 20
GROWTH = 0.1  # of what the model has learnt from; less would hardly change the order
REST = 4  # times as long as the last scoring took, so that other jobs get their turn
REST_AFTER_FAILURE = timedelta(hours=1)


def riskiest_first(project: Project, catalogue: Catalogue, wanted: Mask) -> Iterator[int]:
    """The keys of the wanted items. Those not yet scored come last, in the queue's order."""
    scored = _by_risk(project).values_list("item", flat=True)
    left, start, size = wanted.copy(), 0, RANKED_AT_ONCE
    while page := list(scored[start : start + size]):
        yield from catalogue.sift(page, left)
        left &= ~catalogue.among(page)
        start, size = start + size, 2 * size
    yield from catalogue.in_queue_order(left)


def unvalidated_risks(project: Project, split: str = "") -> QuerySet[Any]:
    """Rows for `with_findings`, without the items that were settled since they were scored."""
    items = (get_split(project, split) if split else project).items.all()
    settled = revised_items(project).filter(latest__state__in=[State.GOLD, State.EXCLUDED])
    # Walking down the index of risks and asking of each item, the first few come at once.
    risks = _by_risk(project).filter(Exists(items.filter(pk=OuterRef("item"))))
    risks = risks.exclude(item__in=settled.values("pk"))
    return risks.values_list("item", "item__question_id", "value")


def with_findings(rows: Iterable[tuple[int, str, float]]) -> Iterator[dict[str, Any]]:
    for some in chunks(rows, 2000):
        findings = defaultdict(list)
        hits = Hit.objects.filter(item__among=[pk for pk, _, _ in some]).order_by("pk")
        for pk, check, field, message in hits.values_list("item", "check_id", "field", "message"):
            findings[pk].append({"check": check, "field": field, "message": message})
        for pk, question_id, risk in some:
            yield {"question_id": question_id, "risk": risk, "findings": findings.get(pk, [])}


def keep_risk_fresh(project: Project, wanted: bool = False) -> None:
    """Queue a scoring of the splits that have fallen behind. Call it outside a transaction.

    A split that was never scored is left alone, unless the order is `wanted` now.
    """
    scorings = {each.split_id: each for each in project.scorings.defer("risks", "hits")}
    if not (scorings or wanted):
        return
    now = Project.objects.get(pk=project.pk)
    behind = [
        split.name
        for split in project.splits.all()
        if (is_behind(scorings[split.pk], now) if split.pk in scorings else wanted)
    ]
    if not behind or _is_resting(project):
        return
    with locked(project):
        job = None if _is_resting(project) else order_scoring(project, behind).create_job()
    if job:
        send(job)


def is_behind(scoring: Scoring, project: Project) -> bool:
    enough = max(FEWEST_CHANGES, GROWTH * scoring.learnt["examples"])
    return (
        project.bulk_version != scoring.bulk_version or project.version - scoring.version >= enough
    )


def last_scoring_job(project: Project) -> Job | None:
    return project.jobs.filter(kind=Job.Kind.CHECK).order_by("pk").last()


def _by_risk(project: Project) -> QuerySet[Risk]:
    return Risk.objects.filter(project=project).order_by("-value", "item_id")


def _is_resting(project: Project) -> bool:
    job = last_scoring_job(project)
    if not job or not job.finished_at:
        return job is not None
    done = job.state == Job.State.DONE
    rest = timedelta(seconds=REST * (job.seconds_taken or 0)) if done else REST_AFTER_FAILURE
    return timezone.now() < job.finished_at + rest
