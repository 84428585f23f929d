"""A project with one of everything, and the addresses of all that it has."""

import re

from django.urls import URLResolver, get_resolver, reverse

from annotation.answers.rules import set_rule
from annotation.corrections.fixes import apply_fix
from annotation.corrections.glossary import add_term
from annotation.evaluation.analyses import draw_analysis
from annotation.evaluation.experiments import order_evaluation
from annotation.evaluation.sightings import reveal
from annotation.language.fixes import Fix
from annotation.language.senses import Rule
from annotation.models import Job, Notice, Photo, Run, Score, Tuning
from annotation.review.leases import Request, lease_items
from annotation.review.reversals import revert_item
from annotation.risk.scoring import order_scoring
from annotation.samples.audits import draw_audit
from annotation.samples.sampling import draw_sample
from tests.builders import english, features, italian, load, photos, run, save

MISSING = 999_999
# The kind of thing that a route's `pk` names, where it is not the first word of the route's name.
NAMED_BY = {
    **dict.fromkeys(["classing", "confusion", "mistakes"], "analysis"),
    "predictions": "score",
    "curves": "training",
}
# The kind of thing that a field of a request names.
IDS = {
    **dict.fromkeys(["run", "runs", "continues"], "run"),
    **dict.fromkeys(["score", "first", "second"], "score"),
    **dict.fromkeys(["release", "old", "new"], "release"),
    "base_revision": "revision",
    "base_rule": "rule",
    "sample": "sample",
    "settles": "notice",
    "shown_silver": "silver",
    "question_id": "question_id",
}


def furnish(project, person, start=1):
    """Six items in testdev and six in train. Returns an id of each kind."""
    first, second, third = (f"q{start + n}" for n in range(3))
    shown = sorted({record["img_id"] for record in english(12, start)})
    about_photos = {"images": photos(*shown), "features": features(*shown)}
    load(project, source=english(6, start), target=italian(6, start), **about_photos)
    load(project, "train", source=english(6, start + 6), target=italian(6, start + 6))
    undone = save(project, person, first)
    revision = save(project, person, second, answer="rossa")
    save(project, person, f"q{start + 6}")
    load(project, gold=[*italian(1, start + 1), *italian(1, start + 5)])  # a notice, and gold
    score = Score.objects.get(
        pk=run(order_evaluation(project, "testdev", baseline="random", against="silver"))["score"]
    )
    rule = set_rule(project, person, "white", Rule("bianco"))
    ids = {
        "question_id": second,
        "revision": revision.pk,
        "silver": revision.shown_silver_id,
        "notice": Notice.objects.get(item__project=project).pk,
        "score": score.pk,
        "analysis": draw_analysis(score).pk,
        "release": score.release_id,
        "job": score.job_id,
        "feature": project.feature_sets.get().pk,
        "photo": Photo.objects.filter(project=project).first().pk,
        "change": rule.change_id,
        "rule": rule.pk,
        "fix": apply_fix(project, None, Fix("question", "cup", "tazza", "scodella")).pk,
        "sample": draw_sample(
            project.splits.get(name="testdev"),
        ).pk,
        "reversal": revert_item(undone.item, person, undone.pk).pk,
    }
    draw_audit(project, size=2)
    add_term(project, person, "cup", "tazza", [])
    reveal(project, [third], person)
    lease_items(project, person, Request(size=2))
    run(order_scoring(project))
    return ids


def add_model_rows(project, person):
    """With no weights, which take too long to train here: enough to be found, or deleted."""

    def job(kind):
        return project.jobs.create(kind=kind, state=Job.State.DONE, created_by=person)

    earlier = None
    for _ in range(2):
        earlier = Run.objects.create(
            release=project.releases.first(),
            job=job(Job.Kind.TRAIN),
            continues=earlier,
            recipe="small",
            seed=0,
            blind=True,
            train_splits=["train"],
            metrics={},
        )
    tuning = Tuning.objects.create(
        project=project, job=job(Job.Kind.TUNE), seed=0, splits=["train"], pairs=1, comparison={}
    )
    project.batches.create(attempt=1, origin=tuning.name, tuning=tuning, published=True)
    for folder in (earlier.folder, tuning.folder):
        folder.mkdir(parents=True, exist_ok=True)
    return {"run": earlier.pk, "training": earlier.job_id, "asked": job(Job.Kind.ASK).pk}


def routes(resolver=None, namespace="", parameters=()):
    """Each route's method, name and parameters."""
    for pattern in (resolver or get_resolver()).url_patterns:
        names = [*parameters, *pattern.pattern.converters]
        if isinstance(pattern, URLResolver):
            yield from routes(
                pattern, f"{pattern.namespace}:" if pattern.namespace else namespace, names
            )
        elif pattern.name:
            view = getattr(pattern.callback, "cls", None)
            methods = [m for m in ("get", "post", "put", "patch", "delete") if hasattr(view, m)]
            for method in methods or ["get"]:
                yield method.upper(), f"{namespace}{pattern.name}", names


def kind_of_pk(name):
    word = re.split("-", name.removeprefix("api:"))[0]
    return NAMED_BY.get(word, word)


def path_values(name, ids, project="gqa"):
    return {
        "project": project,
        "split": "testdev",
        "question_id": ids["question_id"],
        "name": "testdev.json",
        "username": "ann",
        "uidb64": "MQ",
        "token": "1-0",
        "table": "splits",
        "kind": "csv",
        "pk": ids.get(kind_of_pk(name), MISSING),
    }


def address(name, parameters, ids, project="gqa"):
    known = path_values(name, ids, project)
    return reverse(name, kwargs={parameter: known[parameter] for parameter in parameters})
