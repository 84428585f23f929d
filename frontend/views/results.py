"""What runs have shown: the results table, error analyses and single answers."""

from collections import Counter
from itertools import islice

from django.urls import path
from rest_framework import serializers

from annotation.evaluation import analyses
from annotation.evaluation.asking import askable_runs
from annotation.evaluation.exams import read_outcomes
from annotation.evaluation.origins import features_of
from annotation.evaluation.results import compare_scores, results_table
from annotation.evaluation.sightings import reveal
from annotation.models import Job, Photo, Project, Role, Score, SplitRole
from annotation.models.analyses import Analysis
from frontend.views.base import Context, SignedInRequest, from_address, project_page

PAIR_ITEMS, PHOTOS_OFFERED = 100, 12
SCORING = [Job.Kind.TABLE, Job.Kind.TO_ENGLISH, Job.Kind.ANSWER, Job.Kind.TO_TARGET]


class Address(serializers.Serializer[object]):
    split = serializers.CharField(required=False)
    release = serializers.IntegerField(required=False)
    first = serializers.IntegerField(required=False)
    second = serializers.IntegerField(required=False)


@project_page("models/results", Role.REVIEWER)
def results(request: SignedInRequest, project: Project) -> Context:
    asked = from_address(request, Address)
    splits = sorted(project.splits.all(), key=lambda split: split.role != SplitRole.TEST)
    if not splits:
        return {}
    table = results_table(project, asked.get("split", splits[0].name), asked.get("release"))
    scored = project.releases.filter(scores__split=table.split, scores__sampled=True).distinct()
    pair = [asked[side] for side in ("first", "second") if side in asked]
    return {
        "splits": splits,
        "table": table,
        "releases": scored.values_list("pk", flat=True),
        "outdated": scored.filter(pk=table.release or 0, version__lt=project.version).exists(),
        "job": project.jobs.filter(kind__in=SCORING).first(),
        "filled": project.jobs.filter(kind=Job.Kind.TABLE).values_list("result", flat=True).first(),
        "asked": asked,
        "comparison": compare_scores(project, *pair) if len(pair) == 2 else None,
    }


@project_page("models/errors", Role.REVIEWER)
def errors(request: SignedInRequest, project: Project) -> Context:
    scores = Score.objects.filter(release__project=project)
    return {
        "analyses": Analysis.objects.filter(score__in=scores).select_related("score"),
        "scores": scores.exclude(kind__in=[Score.Kind.RANDOM, Score.Kind.MAJORITY]),
    }


@project_page("models/analysis", Role.REVIEWER)
def analysis(request: SignedInRequest, project: Project, pk: int) -> Context:
    found = analyses.get_analysis(project, pk)
    classed = Counter(key is not None for key in found.mistakes.values_list("chosen", flat=True))
    return {
        "analysis": found,
        "wrong": classed.total(),
        "classed": classed[True],
        "shares": analyses.shares(found),
        "confusions": analyses.confusions(found.score),
        "slots": found.classes + [""] * (analyses.MAX_CLASSES - len(found.classes)),
    }


@project_page("models/classing", Role.REVIEWER)
def classing(request: SignedInRequest, project: Project, pk: int) -> Context:
    return {"analysis": analyses.get_analysis(project, pk)}


@project_page("models/confusion", Role.REVIEWER)
def confusion(request: SignedInRequest, project: Project, pk: int) -> Context:
    found = analyses.get_analysis(project, pk)
    expected, given = request.GET.get("expected", ""), request.GET.get("given", "")
    outcomes = read_outcomes(found.score)
    ids = [e.question_id for e in outcomes if (e.expected, e.given) == (expected, given)]
    cards = reveal(project, ids[:PAIR_ITEMS], request.user).values()
    pair = {"expected": expected, "given": given, "found": len(ids)}
    return {"analysis": found, "cards": list(cards), **pair}


@project_page("models/ask", Role.REVIEWER)
def ask(request: SignedInRequest, project: Project) -> Context:
    runs = list(askable_runs(project))
    features = features_of(project.feature_sets.all(), runs[0].feature_origin if runs else "")
    photos = Photo.objects.filter(project=project).order_by("pk").iterator() if runs else ()
    readable = (photo for photo in photos if photo.image_id in features)
    return {"runs": runs, "photos": list(islice(readable, PHOTOS_OFFERED))}


routes = [
    path("models/results/", results, name="results"),
    path("models/errors/", errors, name="errors"),
    path("models/errors/<int:pk>/", analysis, name="analysis"),
    path("models/errors/<int:pk>/class/", classing, name="classing"),
    path("models/errors/<int:pk>/pair/", confusion, name="confusion"),
    path("models/ask/", ask, name="ask"),
]
