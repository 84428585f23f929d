"""The job that brings the model up to date, then checks and scores every item."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Exists, OuterRef

from annotation.administration.projects import get_split
from annotation.answers.normalising import Normaliser
from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.language.checks.checker import Checker
from annotation.models import Item, Job, Project, Silver, Split, State
from annotation.models.checks import Hit, Risk, Scoring
from annotation.risk.features import Describer
from annotation.risk.findings import Shown, checker_for, pairs_of
from annotation.risk.learning import AT_ONCE, describer_for, learn
from annotation.risk.model import RiskModel
from annotation.storage.database import insert_rows
from annotation.storage.texts import texts_of

# With a thousand values, a million rows go into the index in runs rather than all over it.
DIGITS = 3
LEAST_RISK = 0.001


def order_scoring(project: Project, splits: Sequence[str] = ()) -> Order:
    names = [get_split(project, name).name for name in splits]
    if not project.splits.exists():
        raise Refused(f"{project.name} has no items to check. Import some first.")
    title = f"Check {', '.join(names) or 'all splits'}"
    return Order(project, Job.Kind.CHECK, title, {"splits": names})


def run_scoring(context: JobContext, splits: Sequence[str]) -> dict[str, Any]:
    project = context.project
    versions = Project.objects.values("version", "bulk_version").get(pk=project.pk)
    checker, describer = checker_for(project), describer_for(project)
    model, learnt = learn(context, checker, describer)
    _forget_removed_items(context)
    risks: Counter[float] = Counter()
    # One may have been deleted since the order, and a failure would pause scoring for an hour.
    for split in project.splits.filter(name__in=splits) if splits else project.splits.all():
        scorer = Scorer(context, checker, describer, model)
        scorer.score(split)
        risks += scorer.risks
        found = {"risks": list(scorer.risks.items()), "hits": scorer.hits, "learnt": learnt}
        with context.committing():
            Scoring(split=split, project=project, **versions, **found).save()
    return {
        "scored": risks.total(),
        "expected_corrections": round(sum(risk * count for risk, count in risks.items())),
        "learnt_from": learnt["examples"],
    }


@dataclass
class Scorer:
    """Replaces one split's risks and hits, a few items at a time."""

    context: JobContext
    checker: Checker
    describer: Describer
    model: RiskModel
    risks: Counter[float] = field(default_factory=Counter)
    hits: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def score(self, split: Split) -> None:
        pks = array("q", split.items.order_by("pk").values_list("pk", flat=True).iterator())
        self.context.stage(f"Checking {split.name}", len(pks))
        normaliser = Normaliser(self.context.project)
        for some in chunks(pks, AT_ONCE):
            risks, hits = self._rows(normaliser, some)
            with self.context.committing():
                Risk.objects.filter(item__among=some).delete()
                Hit.objects.filter(item__among=some).delete()
                insert_rows(Risk, "item_id project_id value", risks)
                insert_rows(Hit, "item_id project_id after_revision check_id field message", hits)
            self.context.advance(len(some))

    def _rows(self, normaliser: Normaliser, pks: list[int]) -> tuple[list[Any], list[Any]]:
        project = self.context.project
        shown = _current_texts(normaliser, pks)
        sure = Silver.objects.filter(pk__among=[item.silver_id or 0 for item, _, _ in shown])
        confidence = dict(sure.exclude(confidence=None).values_list("item", "confidence"))
        risks, hits = [], []
        for (item, _, _), pair in zip(shown, pairs_of(project, shown), strict=True):
            findings = self.checker.findings(pair)
            if findings:
                hits += [(item.pk, project.pk, item.revision_id or 0, *f[:3]) for f in findings]
                self.hits[item.state].update({each.check for each in findings})
            if item.state != State.GOLD:
                features = self.describer.features(pair, findings, confidence.get(item.pk))
                risk = min(
                    max(round(self.model.risk(features), DIGITS), LEAST_RISK), 1 - LEAST_RISK
                )
                risks.append((item.pk, project.pk, risk))
                self.risks[risk] += 1
        return risks, hits


def _current_texts(normaliser: Normaliser, pks: list[int]) -> list[Shown]:
    """What a person last wrote, or else the silver as the project's rules make it."""
    return [
        (item, item.revised_question or "", item.revised_answer or "")
        if item.revision_id
        else (item, *normaliser.silver(item))
        for item in texts_of(pks)
        if item.state not in (State.UNTRANSLATED, State.EXCLUDED)
    ]


def _forget_removed_items(context: JobContext) -> None:
    project = context.project
    is_gone = ~Exists(Item.objects.filter(pk=OuterRef("item")))
    for table in (Risk, Hit):
        gone = table.objects.filter(is_gone, project=project).values_list("pk", flat=True)
        for pks in chunks(array("q", gone.iterator()), AT_ONCE):
            with context.committing():
                table.objects.filter(pk__among=pks).delete()
    project.scorings.exclude(split__in=project.splits.all()).delete()
