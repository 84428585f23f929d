"""Estimates of the machine questions' quality. Only random samples are scored."""

import hashlib
import random
from collections import Counter
from typing import Any, NamedTuple

import orjson
from django.core.cache import cache
from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.errors import Refused
from annotation.measures.closeness import Closeness
from annotation.models import Item, Project, Revision, Route, Sample, SampleItem, SplitRole, State
from annotation.storage.database import bytewise
from annotation.storage.texts import live_revisions, with_texts

PAPER_BLEU = 82  # GQA-it's 0.82, on sacreBLEU's scale
BY_CHANCE = (Route.IMPORT, Route.SAMPLE, Route.QUEUE)
NO_TYPE = "no type"
MOST_BRIEF = 5000

WAITING = "not validated yet"
UNTRANSLATED = "without a machine translation"
UNRESOLVED = "waiting for a reviewer"
EXCLUDED = "excluded"
LEARNT = "translated by a model that may have been tuned on them"
OUT_OF_TURN = "picked out by a search or by risk, which count once the rest is validated"
SURPLUS = "at random, to keep the scoring short"


class RandomSample(NamedTuple):
    key: str
    title: str
    item_pks: QuerySet[Any]


class Member(NamedTuple):
    split: str
    state: str | None
    machine: str | None
    human: str | None
    type: str | None
    first_route: str | None
    learnt: bool | None


def random_samples(project: Project) -> list[RandomSample]:
    """Audits, the newest first; then each split's imported gold; then single samples."""
    members = SampleItem.objects.values("item")
    imported = Revision.objects.filter(route=Route.IMPORT, batch__project=project).values("item")
    gold_splits = project.splits.filter(pk__in=imported.values("item__split"))
    samples = Sample.objects.filter(split__project=project).select_related("split")
    found: list[tuple[str, str, QuerySet[Any, Any]]] = [
        (f"audit-{each.pk}", f"Audit {each.pk}", members.filter(sample__audits=each))
        for each in project.audits.all()
    ]
    found += [
        (f"gold-{each.name}", f"Imported gold of {each.name}", imported.filter(item__split=each))
        for each in gold_splits
    ]
    found += [
        (f"sample-{each.pk}", f"Sample {each.pk} of {each.split.name}", members.filter(sample=each))
        for each in samples
    ]
    return list(map(RandomSample._make, found))


def get_random_sample(project: Project, key: str) -> RandomSample:
    samples = {sample.key: sample for sample in random_samples(project)}
    if key not in samples:
        known = ", ".join(samples) or "none yet"
        raise Refused(f"Project {project.name} has no sample '{key}'. Its samples: {known}.")
    return samples[key]


def quality_reports(project: Project, key: str | None = None) -> list[dict[str, Any]]:
    samples = [get_random_sample(project, key)] if key else random_samples(project)
    return [quality_report(project, sample) for sample in samples]


def quality_report(project: Project, sample: RandomSample, brief: bool = False) -> dict[str, Any]:
    """Each of the sample's items is either scored or counted in `left_out`.

    A brief report has no scores by type, and its cost is bounded.
    """
    members = _members(sample)
    reasons = [_why_left_out(member) for member in members]
    complete = WAITING not in reasons and UNTRANSLATED not in reasons
    if complete:
        reasons = [None if reason == OUT_OF_TURN else reason for reason in reasons]
    if brief and len(places := [n for n, reason in enumerate(reasons) if not reason]) > MOST_BRIEF:
        for place in random.Random(0).sample(places, len(places) - MOST_BRIEF):
            reasons[place] = SURPLUS
    scored = [member for member, reason in zip(members, reasons, strict=True) if not reason]
    return {
        "sample": sample.key,
        "title": sample.title,
        "size": len(members),
        "complete": complete,
        "scored_by_split": dict(sorted(Counter(member.split for member in scored).items())),
        "left_out": dict(Counter(filter(None, reasons)).most_common()),
        "paper_bleu": PAPER_BLEU,
        **_scores(scored, project.language, by_type=not brief),
    }


def _members(sample: RandomSample) -> list[Member]:
    items = with_texts(Item.objects.filter(pk__in=sample.item_pks))
    tuned_since = Q(
        latest__shown_silver=None, machine__batch__tuning__created_at__gt=F("latest__created_at")
    )
    rows = items.order_by(bytewise("question_id")).values_list(
        "split__name",
        "latest__state",
        # A correction is compared with the text that was corrected, whatever came later.
        Coalesce("latest__shown_silver__question", "machine__question"),
        "latest__question",
        "official__type",
        Subquery(live_revisions().order_by("pk").values("route")[:1]),
        ExpressionWrapper(tuned_since & ~Q(split__role=SplitRole.TEST), BooleanField()),
    )
    return list(map(Member._make, rows))


def _why_left_out(member: Member) -> str | None:
    if member.state == State.EXCLUDED:
        return EXCLUDED
    if member.machine is None:
        return UNTRANSLATED
    if member.state != State.GOLD:
        return UNRESOLVED if member.state else WAITING
    if member.learnt:
        return LEARNT
    return None if member.first_route in BY_CHANCE else OUT_OF_TURN


def _scores(members: list[Member], language: str, by_type: bool) -> dict[str, Any]:
    if not members:
        return {"overall": None, "by_type": {}, "signatures": {}}
    machine, human = [m.machine or "" for m in members], [m.human or "" for m in members]
    types = [(by_type and member.type) or NO_TYPE for member in members]

    def compute() -> dict[str, Any]:
        closeness = Closeness(machine, human, language)
        names = (
            [] if set(types) == {NO_TYPE} else sorted(set(types), key=lambda n: (n == NO_TYPE, n))
        )
        return {
            "overall": closeness.scores(),
            "by_type": {name: closeness.scores([each == name for each in types]) for name in names},
            "signatures": closeness.signatures,
        }

    digest = hashlib.sha256(orjson.dumps([language, machine, human, types])).hexdigest()
    return cache.get_or_set(f"quality-{digest}", compute, None) or {}
