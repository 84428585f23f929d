"""What deleting a split or a project would lose, to be said beforehand."""

from collections.abc import Iterable

from django.db.models import F, Q

from annotation.answers.rules import live_rules
from annotation.corrections.improving import live_fix_rules
from annotation.measures.counts import project_stats
from annotation.models import Photo, Project, Revision, Route, Run, Sample, Split, Verdict

Losses = dict[str, int]
LABELS = {
    "corrections": "Corrections by people",
    "other_judgements": "Other judgements by people",
    "gold": "Gold items",
    "items": "Items",
    "samples": "Samples",
    "rules": "Answer and fix rules",
    "photos": "Photos",
    "releases": "Releases",
    "runs": "Trained runs",
    "tunings": "Tuned translators",
}


def losses_by_split(project: Project) -> dict[str, Losses]:
    stats = project_stats(project)
    return {
        split.name: _judgements(split)
        | {
            "gold": stats[split.name].validated,
            "items": stats[split.name].items,
            "samples": Sample.objects.filter(split=split).count(),
        }
        for split in project.splits.filter(name__in=stats)
    }


def project_losses(project: Project, splits: Iterable[Losses]) -> Losses:
    splits = list(splits)
    return {name: sum(each.get(name, 0) for each in splits) for name in LABELS} | {
        "rules": len(live_rules(project)) + len(live_fix_rules(project)),
        "photos": Photo.objects.filter(project=project).count(),
        "releases": project.releases.count(),
        "runs": Run.objects.filter(release__project=project).count(),
        "tunings": project.tunings.count(),
    }


def losses_of(doomed: Project | Split) -> Losses:
    if isinstance(doomed, Split):
        return losses_by_split(doomed.project)[doomed.name]
    return project_losses(doomed, losses_by_split(doomed).values())


def labelled(losses: Losses) -> list[tuple[str, int]]:
    """That no correction is lost is worth saying too."""
    return [(LABELS[name], n) for name, n in losses.items() if n or name == "corrections"]


def _judgements(split: Split) -> Losses:
    saves = Revision.objects.filter(item__split=split, undone_by=None).exclude(route=Route.IMPORT)
    as_shown = Q(question=F("shown_silver__question"), answer=F("shown_silver__answer"))
    validated = saves.filter(verdict=Verdict.VALIDATE)
    corrections = validated.count() - validated.filter(as_shown).count()  # some were shown none
    return {"corrections": corrections, "other_judgements": saves.count() - corrections}
