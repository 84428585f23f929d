"""What a manifest records for the data card. All of it is found from revisions, not from items."""

from collections import Counter
from typing import Any

from django.db.models import Count, Exists, OuterRef

from annotation.measures.quality import quality_report, random_samples
from annotation.measures.reliability import project_agreement
from annotation.models import Project, Route, SampleItem, State
from annotation.models.samples import Audit
from annotation.storage.texts import revised_items

DIGITS = 4  # machines differ in the last ones


def gold_origins(project: Project) -> dict[str, dict[str, int]]:
    """By split: gold as it was imported, judged here in a sample, or judged here outside any."""
    gold = revised_items(project).filter(latest__state=State.GOLD)
    gold = gold.annotate(sampled=Exists(SampleItem.objects.filter(item=OuterRef("pk"))))
    counted = gold.values_list("split__name", "latest__route", "sampled").annotate(Count("pk"))
    origins: dict[str, Counter[str]] = {}
    for split, route, sampled, count in counted:
        origin = "imported" if route == Route.IMPORT else "sampled" if sampled else "picked"
        origins.setdefault(split, Counter())[origin] += count
    return {split: dict(sorted(origins[split].items())) for split in sorted(origins)}


def quality_scores(project: Project) -> list[dict[str, Any]]:
    """Of each audit, imported gold and other sample. A database's ids are left out."""
    audited = Audit.samples.through.objects.filter(audit__project=project)
    parts = {f"sample-{pk}" for pk in audited.values_list("sample", flat=True)}
    fields = ("size", "scored_by_split", "left_out", "overall", "signatures")
    scores = []
    for sample in random_samples(project):
        if sample.key not in parts:
            report = quality_report(project, sample, brief=True)
            kind = sample.key.partition("-")[0]
            scores.append({"kind": kind} | {field: _rounded(report[field]) for field in fields})
    return scores


def agreement(project: Project) -> dict[str, Any]:
    measures = project_agreement(project)._asdict()
    items = measures.pop("items")
    return {"items": items} | {
        name: each and _rounded(each._asdict()) for name, each in measures.items()
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    return round(float(value), DIGITS) if isinstance(value, float) else value
