"""The items of some samples, and which of them still want a second opinion."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, When

from annotation.catalogue import Keys
from annotation.catalogue.contents import queue_key
from annotation.models import Item, Project, Sample, SampleItem, State
from annotation.review.blindness import judges
from annotation.storage.prepared import prepared
from annotation.storage.texts import live_revisions

Edition = tuple[tuple[Any, ...], ...]  # of each sample: its key, its date and its newest member


class Members(NamedTuple):
    pks: Keys  # in the queue's order
    overlap: int  # how many are judged twice, without those that were replaced


class Work(NamedTuple):
    members: Members
    twice_left: dict[int, int]  # the seats left at those that are judged twice, if any


def open_work(project: Project) -> Work | None:
    """None if no sample is open."""
    return _work(rows) if (rows := _open_samples(project.pk)) else None


def work_of(sample: Sample) -> Work:
    return _work(_one_sample(sample.pk))


def open_sample_members(project: Project) -> QuerySet[SampleItem]:
    return SampleItem.objects.filter(sample__split__project=project, sample__is_open=True)


def wanting_judgement(members: QuerySet[SampleItem]) -> QuerySet[Any]:
    """With how many `seats` each item has left."""
    own = members.filter(item=OuterRef("pk"))
    # No second opinion is wanted once a reviewer or an import is involved.
    closed = live_revisions().filter(Q(ruling=True) | Q(author=None) | ~Q(state=State.GOLD))
    wanted = Case(When(Exists(own.filter(overlap=True)), then=2), When(Exists(own), then=1))
    return (
        Item.objects.filter(~Exists(closed)).annotate(seats=wanted - judges()).filter(seats__gt=0)
    )


def _work(rows: list[Any]) -> Work:
    edition = tuple(row[1:] for row in rows)
    return Work(_members(edition), _twice_left(edition, rows[0][0]))


@lru_cache(maxsize=16)
def _members(edition: Edition) -> Members:
    """Members are only ever added, so every lease need not read them again."""
    members = SampleItem.objects.filter(sample__in=[pk for pk, _, _ in edition])
    rows = list(members.values_list("item", "item__image_id", "overlap", "replacement"))
    in_order = sorted({(queue_key(photo), item) for item, photo, _, _ in rows})
    return Members(
        np.array([item for _, item in in_order], np.int64),
        len({item for item, _, overlap, replacement in rows if overlap and not replacement}),
    )


@lru_cache(maxsize=16)
def _twice_left(edition: Edition, project_version: int) -> dict[int, int]:
    return dict(_wanting_overlap([pk for pk, _, _ in edition]))


def _editions(samples: QuerySet[Sample]) -> QuerySet[Any]:
    newest = SampleItem.objects.filter(sample=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    return samples.values_list("split__project__version", "pk", "created_at", Subquery(newest))


@prepared
def _open_samples(project: Project) -> QuerySet[Any]:
    return _editions(Sample.objects.filter(split__project=project, is_open=True))


@prepared
def _one_sample(sample: int) -> QuerySet[Any]:
    return _editions(Sample.objects.filter(pk=sample))


@prepared
def _wanting_overlap(samples: list[int]) -> QuerySet[Any]:
    twice = SampleItem.objects.filter(sample__among=samples, overlap=True)
    return wanting_judgement(twice).filter(pk__in=twice.values("item")).values_list("pk", "seats")
