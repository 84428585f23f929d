"""What a training job learns from, and the run that it leaves."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from annotation.durable import move_into_place
from annotation.errors import Refused
from annotation.evaluation.curves import FILE, Curves
from annotation.evaluation.examples import Example, hold_back
from annotation.evaluation.experiments import refuse_test_split
from annotation.evaluation.model_card import write_card
from annotation.evaluation.origins import features_of
from annotation.evaluation.release_data import training_examples
from annotation.formats.feature_store import FeatureStore
from annotation.formats.release import read_items
from annotation.jobs.chain import kept_folder, kept_path
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.jobs.recovery import recover_dead_jobs
from annotation.models import Job, Project, Release, Run, SplitRole
from annotation.publishing.releases import current_release, get_release


@dataclass(frozen=True)
class TrainingData:
    run: Run  # not stored until it is trained
    features: FeatureStore
    train: list[Example]
    valid: list[Example]
    notes: list[str]

    @classmethod
    def read(cls, context: JobContext, run: Run, release_id: int | None) -> Self:
        """Logs what is missing or doubtful, before any time is spent on training."""
        run.release = release = _pinned_release(context, release_id)
        context.stage("Reading the release")
        roles = {name: split["role"] for name, split in release.manifest["splits"].items()}
        for name in sorted(run.seen_splits):
            if name not in roles and name in (*run.train_splits, run.valid_split):
                raise Refused(f"Release {release.pk} has no split '{name}'.")
            refuse_test_split(name, roles.get(name, ""))
        features = features_of(release.feature_sets.all(), run.feature_origin)
        chosen = training_examples(release.folder, run.train_splits, features, run.english)
        notes = chosen.notes()
        if run.valid_split:
            held = training_examples(release.folder, [run.valid_split], features, run.english)
            train, valid, notes = chosen.examples, held.examples, notes + held.notes()
        else:
            train, valid = hold_back(chosen.examples, _first_seed(run))
        tests = [name for name, role in roles.items() if role == SplitRole.TEST]
        notes += _about_tests(release, tests, [*train, *valid], features)
        for note in [*notes, f"Training on {len(train):,} items; {len(valid):,} choose the epoch."]:
            context.log(note)
        return cls(run, features, train, valid, notes)

    def keep(self, context: JobContext, model: Path, curves: Curves, **metrics: Any) -> Run:
        # A copy, so that an attempt which dies here leaves the checkpoint whole for the next.
        folder = shutil.copytree(model, context.scratch / "run")
        (folder / FILE).write_text(curves.to_json())
        with (folder / "examples.jsonl").open("w", encoding="utf-8") as file:
            for part, examples in {"train": self.train, "valid": self.valid}.items():
                for example in examples:
                    line = json.dumps({"part": part, **example._asdict()}, ensure_ascii=False)
                    print(line, file=file)
        self.run.metrics = metrics | {
            "best_epoch": curves.best["epoch"],
            "valid_accuracy": curves.best["valid_accuracy"],
            "epochs": curves.epochs,
            "train_items": len(self.train),
            "valid_items": len(self.valid),
            "answers": len({example.answer for example in (*self.train, *self.valid)}),
            "feature_dimensions": self.features.dimensions,
            "notes": self.notes,
        }
        with context.committing():
            self.run.save()
            move_into_place(folder, self.run.folder)
            write_card(self.run)
        return self.run


def order_resumption(project: Project, job_id: int) -> Order:
    """For a command: a job of its own takes the checkpoint over. A browser retries the old job."""
    recover_dead_jobs()
    stopped = project.jobs.filter(
        kind=Job.Kind.TRAIN, state__in=[Job.State.FAILED, Job.State.CANCELLED], run=None
    )
    if not ((job := stopped.filter(pk=job_id).first()) and kept_path(job_id).exists()):
        ids = ", ".join(str(each.pk) for each in stopped if kept_path(each.pk).exists())
        raise Refused(
            f"Job {job_id} is not a training that can go on. Those that can: {ids or 'none'}."
        )
    return Order(project, job.kind, job.title, job.arguments | {"resumes": job.pk})


def take_over(job: Job, stopped: int) -> None:
    if not kept_path(job.pk).exists():
        kept_path(stopped).rename(kept_path(job.pk))


def _pinned_release(context: JobContext, release_id: int | None) -> Release:
    """A training that resumes must find the data that it began with, whatever was saved since."""
    pin = kept_folder(context.job) / "release"
    if pin.exists() and pin.read_text():
        release_id = int(pin.read_text())
    release = get_release(context.project, release_id) if release_id else current_release(context)
    if not release_id:
        pin.write_text(str(release.pk))
    return release


def _first_seed(run: Run) -> int:
    """So that a run holds back the photos that the one it continues did not learn."""
    return _first_seed(run.continues) if run.continues else run.seed


def _about_tests(
    release: Release, tests: list[str], used: list[Example], features: FeatureStore
) -> list[str]:
    learnt, notes = {example.image_id for example in used}, []
    for name in tests:
        photos = {item["image_id"] for item in read_items(release.folder, [name])}
        if shared := sorted(photos & learnt):
            notes.append(
                f"Photos that are also in the test split {name}, whose scores will be too high: "
                f"{len(shared):,}, such as {shared[0]}."
            )
        if blank := sum(photo not in features for photo in photos):
            notes.append(f"Photos of the test split {name} with no region features: {blank:,}.")
    return notes
