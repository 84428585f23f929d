"""The jobs of the `train` and `predict` queues. Both read a release, never live tables."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from annotation.errors import Refused
from annotation.experiments import get_run, refuse_test_split
from annotation.formats.feature_store import FeatureStore
from annotation.importing.inputs import forget_uploads
from annotation.jobs.context import JobContext
from annotation.jobs.running import handles
from annotation.models import Job, Release, Run, Score, SplitRole
from annotation.recipes import RECIPES
from annotation.releases import current_release, get_release, move_into_place
from model_worker import release_data
from model_worker.answer_sources import answers_from_file, baseline_answers
from model_worker.examples import Example, hold_back
from model_worker.metrics import accuracy

Answers = tuple[dict[str, str], list[str]]  # by question id; and notes for the score


@handles(Job.Kind.TRAIN)
def train(
    context: JobContext,
    train: list[str],
    valid: str | None,
    recipe: str,
    release_id: int | None,
    blind: bool,
    seed: int,
) -> dict[str, Any]:
    if stored := Run.objects.filter(job=context.job).first():  # by an attempt that then died
        return _run_result(stored)
    from model_worker import training  # here, so that only processes which train load torch

    release = get_release(context.project, release_id) if release_id else current_release(context)
    features = _features(release)
    context.stage("Reading the release")
    selection = _examples(release, train, features)
    notes = selection.notes()
    if valid:
        validation = _examples(release, [valid], features)
        learn, choose = selection.examples, validation.examples
        notes += validation.notes()
    else:
        learn, choose = hold_back(selection.examples, seed)
    for note in [*notes, f"Training on {len(learn):,} items; {len(choose):,} choose the epoch."]:
        context.log(note)

    folder = context.scratch / "run"
    folder.mkdir()
    _write_examples(folder / "examples.jsonl", train=learn, valid=choose)
    result = training.train(
        learn, choose, features, RECIPES[recipe], folder, seed=seed, blind=blind, progress=context
    )
    with context.committing():
        run = Run.objects.create(
            release=release,
            job=context.job,
            recipe=recipe,
            seed=seed,
            blind=blind,
            train_splits=train,
            valid_split=valid or "",
            feature_origins=[each.origin for each in release.feature_sets.all()],
            metrics=asdict(result)
            | {"train_items": len(learn), "valid_items": len(choose), "notes": notes},
        )
        move_into_place(folder, run.folder)
    return _run_result(run)


@handles(Job.Kind.EVALUATE)
def evaluate(
    context: JobContext,
    split: str,
    system: str,
    run_id: int | None,
    predictions: str | None,
    baseline: str | None,
    against: str | None,
    inflect: bool,
) -> dict[str, Any]:
    if stored := Score.objects.filter(job=context.job).first():
        return _score_result(stored)
    release = current_release(context)
    context.stage("Reading the release")
    against, selection = _references(release, split, against)
    references = selection.examples
    if run_id:
        run = get_run(context.project, run_id)
        answers, notes = _ask_run(context, run, release, references)
        notes += _caveats(run, split, against)
    elif predictions:
        answers, notes = answers_from_file(Path(predictions), references, context), []
    else:
        answers, notes = _ask_baseline(baseline or "", release, split, against, references)
    if inflect:
        agree = context.project.answer_forms.grammar.agree
        answered = (each for each in references if each.question_id in answers)
        answers = {
            e.question_id: agree(e.question, answers[e.question_id]).answer for e in answered
        }
    if unanswered := len(references) - len(answers):
        notes.append(f"{unanswered:,} questions got no answer and count as wrong.")
    with context.committing():
        score = Score.objects.create(
            release=release,
            job=context.job,
            run_id=run_id,
            system=system,
            split=split,
            against=against,
            sampled=selection.sampled,
            notes=selection.notes() + notes,
            **accuracy(references, answers)._asdict(),
        )
    forget_uploads([Path(predictions)] if predictions else [])
    return _score_result(score)


def _features(release: Release) -> FeatureStore:
    return FeatureStore([each.folder for each in release.feature_sets.all()])


def _examples(
    release: Release, splits: list[str], features: FeatureStore
) -> release_data.Selection:
    for name in splits:
        if name not in release.manifest["splits"]:
            raise Refused(f"Release {release.pk} has no split '{name}'.")
        refuse_test_split(name, release.manifest["splits"][name]["role"])
    return release_data.training_examples(release.folder, splits, features)


def _write_examples(path: Path, **parts: list[Example]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for part, examples in parts.items():
            for example in examples:
                print(
                    json.dumps({"part": part, **example._asdict()}, ensure_ascii=False), file=file
                )


def _references(
    release: Release, split: str, against: str | None
) -> tuple[str, release_data.Selection]:
    """Unless told otherwise, the best text that the split has. Gold must be from a sample."""
    for candidate in [against] if against else Score.Against.values:
        selection = release_data.references(release.folder, split, candidate)
        if against == Score.Against.GOLD and not selection.examples:
            selection = release_data.references(release.folder, split, against, sampled_only=False)
        if selection.examples:
            return candidate, selection
    cause = " ".join(selection.notes())
    raise Refused(f"Split {split} has no {against or 'text'} to score against. {cause}".strip())


def _ask_run(context: JobContext, run: Run, release: Release, references: list[Example]) -> Answers:
    from model_worker.inference import predict

    features = _features(release)
    visible = [each for each in references if each.image_id in features]
    if not visible:
        raise Refused("None of these questions' photos has region features. Import them first.")
    answers = predict(run.folder, visible, features, context)
    notes = ["Some photos have no region features."] if len(visible) < len(references) else []
    return dict(zip((each.question_id for each in visible), answers, strict=True)), notes


def _caveats(run: Run, split: str, against: str) -> list[str]:
    notes = []
    if split in [*run.train_splits, run.valid_split]:
        notes.append("The run saw this split in training, so this is no test.")
    if against == Score.Against.SOURCE:
        notes.append("The run learnt the translation, but was asked in English.")
    return notes


def _ask_baseline(
    baseline: str, release: Release, split: str, against: str, references: list[Example]
) -> Answers:
    splits = release.manifest["splits"]
    training = [name for name in splits if splits[name]["role"] == SplitRole.TRAINING]
    counts = release_data.answer_counts(release.folder, training, against == Score.Against.SOURCE)
    note = f"The baseline's answers come from {', '.join(training)}."
    if not counts:
        counts = Counter(each.answer for each in references)
        note = f"With no training split, the baseline's answers come from {split} itself."
    return baseline_answers(baseline, counts, references), [note]


def _run_result(run: Run) -> dict[str, Any]:
    return {"run": run.pk, "release": run.release_id, **run.metrics}


def _score_result(score: Score) -> dict[str, Any]:
    fields = ("system", "split", "against", "correct", "total", "accuracy", "interval", "notes")
    ids = {"score": score.pk, "release": score.release_id, "run": score.run_id}
    return ids | {field: getattr(score, field) for field in fields}
