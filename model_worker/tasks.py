"""The jobs of the `train` and `predict` queues.

torch is imported where it is used, so that other processes never load it.
"""

import shutil
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from annotation.errors import Refused
from annotation.evaluation import grids, round_trip, scoring
from annotation.evaluation.asking import TOP
from annotation.evaluation.examples import Example
from annotation.evaluation.experiments import get_run, order_table
from annotation.evaluation.origins import features_of
from annotation.evaluation.recipes import recipe_with
from annotation.evaluation.training_data import TrainingData, take_over
from annotation.formats.feature_store import Features, FeatureStore
from annotation.importing.inputs import forget_uploads
from annotation.jobs.chain import hand_on, kept_path
from annotation.jobs.context import JobContext
from annotation.jobs.running import handles
from annotation.models import Job, Photo, Run

if TYPE_CHECKING:
    from model_worker.inference import Answerer


@handles(Job.Kind.TRAIN)
def train(
    context: JobContext,
    run: dict[str, Any],
    release_id: int | None,
    results: str | None,
    resumes: int | None = None,
) -> dict[str, Any]:
    stored = Run.objects.filter(job=context.job).first()  # by an attempt that then died
    if resumes and not stored:
        take_over(context.job, resumes)
    stored = stored or _train(context, Run(job=context.job, **run), release_id)
    shutil.rmtree(kept_path(context.job.pk), ignore_errors=True)
    result = {"run": stored.pk, "release": stored.release_id, **stored.metrics}
    try:
        return result | (hand_on(context, order_table(context.project, results)) if results else {})
    except Refused as cause:  # a command has run the next jobs too, but the training stands
        context.log(f"The results table is not complete. {cause}")
        return result


@handles(Job.Kind.EVALUATE)
def evaluate(context: JobContext, **arguments: Any) -> dict[str, Any]:
    return scoring.evaluate(context, partial(_predict, context), **arguments)


@handles(Job.Kind.TABLE)
def fill_table(context: JobContext, after: int | None = None, **arguments: Any) -> dict[str, Any]:
    return scoring.fill_table(context, partial(_predict, context), **arguments)


@handles(Job.Kind.ANSWER)
def answer_translated(context: JobContext, after: int) -> dict[str, Any]:
    return round_trip.answer(context, after, partial(_predict, context))


@handles(Job.Kind.GRID)
def extract_grids(context: JobContext, model: str, every_photo: bool) -> dict[str, Any]:
    return grids.store_grids(context, model, every_photo, _extractor)


@handles(Job.Kind.ASK)
def ask(
    context: JobContext, run_id: int, question: str, image_id: str, photo: str | None
) -> dict[str, Any]:
    run = get_run(context.project, run_id)
    example = Example("asked", image_id, question, "")
    best = _answerer(run).likeliest(example, _regions(run, image_id, photo), TOP)
    forget_uploads([Path(photo)] if photo else [])
    agree = context.project.answer_forms.grammar.agree
    answers = [
        {"answer": each if run.english else agree(question, each).answer, "label": each}
        | {"probability": probability}
        for each, probability in best.items()
    ]
    return {"run": run.pk, "answers": answers}


def _train(context: JobContext, run: Run, release_id: int | None) -> Run:
    from model_worker.training import Training

    data = TrainingData.read(context, run, release_id)
    recipe = recipe_with(run.recipe, run.overrides)
    earlier = run.continues.folder if run.continues else None
    training = Training(data.train, data.valid, data.features, recipe, run.seed, run.blind, earlier)
    folder, curves, device, weights = training.run(kept_path(context.job.pk), context)
    stored = data.keep(context, folder, curves, device=device, weights=weights)
    context.log(f"Stored {stored.name}.")
    return stored


def _predict(
    context: JobContext, run: Run, examples: Sequence[Example], features: FeatureStore
) -> list[str]:
    context.stage(f"Answering with {run.name}", len(examples))
    return _answerer(run)(examples, features, context.advance)


def _regions(run: Run, image_id: str, photo: str | None) -> Features:
    project = run.release.project
    sets = list(project.feature_sets.filter(origin=run.feature_origin))
    features = features_of(sets, run.feature_origin)
    if run.blind or image_id in features:
        return features
    if not (sets and sets[0].grid_model):
        raise Refused(
            f"This photo has no region features from {run.feature_origin}, and run {run.pk} reads "
            "no others. To ask about any photo, extract a grid and train a run on that."
        )
    held = Photo.objects.filter(project=project, image_id=image_id).order_by("pk").last()
    if not (path := Path(photo) if photo else held and held.path):
        raise Refused(f"Project {project.name} has no photo {image_id}.")
    return {image_id: next(_extractor(sets[0].grid_model)([path]))}


# A worker keeps what it last used, so that the next question is answered at once.
@lru_cache(maxsize=1)
def _extractor(model: str) -> grids.Extract:
    from model_worker.grid import GridExtractor

    return GridExtractor(model)


def _answerer(run: Run) -> "Answerer":
    return _load(run.folder, run.created_at)  # an id can come again, after a restore


@lru_cache(maxsize=1)
def _load(folder: Path, made: object) -> "Answerer":
    from model_worker.checkpoint import Checkpoint
    from model_worker.hardware import best_hardware
    from model_worker.inference import Answerer

    return Answerer(Checkpoint.load(folder), best_hardware())
