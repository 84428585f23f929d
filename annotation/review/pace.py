"""How far review has come, and how fast it goes."""

from datetime import date, timedelta
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Avg, Count, F, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, TruncDate
from django.utils import timezone

from annotation.catalogue import catalogue_of
from annotation.catalogue.standings import standings_of
from annotation.models import (
    Item,
    Project,
    Revision,
    Route,
    Sample,
    Silver,
    State,
    User,
)
from annotation.review.sample_work import Work, open_work, work_of
from annotation.storage.texts import revisions_in, with_texts

RECENT_SAVES = 200
RECENT_GOLD = 5000
BREAK_SECONDS = 120  # an item that took longer was left on the screen


class Tally(NamedTuple):
    total: int
    gold: int
    unresolved: int
    overlap: int = 0  # items that are to be judged twice
    second_opinions: int = 0  # of those, the ones that still need it

    @property
    def left(self) -> int:
        return self.total - self.gold - self.unresolved

    @property
    def judgements(self) -> int:
        return self.total + self.overlap

    @property
    def wanted(self) -> int:
        return self.left + self.second_opinions


def sample_tally(sample: Sample) -> Tally:
    return _tally(sample.split.project, work_of(sample))


def queue_tally(project: Project, past_samples: bool = False) -> Tally:
    """Of the open samples, or of the whole project when there are none."""
    return _tally(project, None if past_samples else open_work(project))


def seconds_per_item(project: Project, person: User | None = None) -> float | None:
    timed = _work(project, person).filter(seconds__lt=BREAK_SECONDS).order_by("-pk")
    recent = timed.values_list("seconds", flat=True)[:RECENT_SAVES]
    return fmean(seconds or 0 for seconds in recent) if recent else None


def items_judged(project: Project, person: User) -> int:
    return _work(project, person).values("item").distinct().count()


def saves_by_day(project: Project, days: int = 14) -> dict[date, int]:
    today = timezone.now().date()
    span = [today - timedelta(days=ago) for ago in reversed(range(days))]
    by_day = _work(project).annotate(day=TruncDate("created_at")).filter(day__gte=span[0])
    return dict.fromkeys(span, 0) | dict(by_day.values_list("day").annotate(Count("pk")))


def edit_rate(project: Project) -> float | None:
    """The share of recent gold, sought items aside, that differs from its machine text."""
    unsought = (
        revisions_in(project)
        .filter(undone_by=None)
        .exclude(route__in=[Route.SEARCH, Route.RISK, Route.EDITS])
        .order_by("-pk")
    )
    pks = set(unsought.values_list("item", flat=True)[:RECENT_GOLD])
    recent = Item.objects.filter(pk__among=pks)
    gold = with_texts(recent).filter(latest__state=State.GOLD, machine__pk__isnull=False)
    first = Silver.objects.filter(item=OuterRef("pk")).order_by("pk")[:1]
    # Imported gold was shown no silver, so it is compared with the item's first.
    question, answer = (
        Coalesce(f"latest__shown_silver__{field}", Subquery(first.values(field)))
        for field in ("question", "answer")
    )
    same = Q(latest__question=question, latest__answer=answer)
    counts = gold.aggregate(total=Count("pk"), same=Count("pk", filter=same))
    return 1 - counts["same"] / counts["total"] if counts["total"] else None


def work_by_person(project: Project) -> QuerySet[Any]:
    same = Q(question=F("shown_silver__question"), answer=F("shown_silver__answer"))
    return (
        _work(project)
        .values(username=F("author__username"))
        .annotate(
            saves=Count("pk"),
            edited=Count("pk") - Count("pk", filter=same),
            pace=Avg("seconds", filter=Q(seconds__lt=BREAK_SECONDS)),
            last=Max("created_at"),
        )
        .order_by("-saves", "username")
    )


def _work(project: Project, person: User | None = None) -> QuerySet[Revision]:
    work = revisions_in(project).filter(batch=None, undone_by=None)
    return work.filter(author=person) if person else work


def _tally(project: Project, work: Work | None) -> Tally:
    catalogue = catalogue_of(project)
    states = standings_of(project, catalogue).tally(work.members.pks if work else None)
    return Tally(
        len(work.members.pks if work else catalogue.pks) - states[State.EXCLUDED],
        states[State.GOLD],
        states[State.DISPUTED] + states[State.FLAGGED],
        overlap=work.members.overlap if work else 0,
        second_opinions=len(work.twice_left) if work else 0,
    )
