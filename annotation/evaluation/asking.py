"""Asking a run one question about one photo."""

import hashlib
import time
from pathlib import Path

from django.db.models import QuerySet

from annotation.errors import Refused
from annotation.evaluation.experiments import get_run
from annotation.evaluation.origins import features_of
from annotation.evaluation.sightings import reveal
from annotation.formats.text import clean_id, clean_text
from annotation.jobs.lifecycle import Order
from annotation.language.folding import fold
from annotation.models import Job, Photo, Project, Run, SplitRole, User
from annotation.storage.texts import read_texts, with_texts

TOP = 5
PATIENCE_SECONDS = 15


def askable_runs(project: Project) -> QuerySet[Run]:
    """The newest first, and those that see and read the translation before the others."""
    return Run.objects.filter(release__project=project).order_by("blind", "english", "-pk")


def order_asking(
    project: Project,
    question: str,
    run: int | None = None,
    image_id: str | None = None,
    photo: Path | None = None,
) -> Order:
    if bool(image_id) == bool(photo):
        raise Refused("Give the id of one of the project's photos, or a photo, and only one.")
    if not (question := clean_text(question.strip(), "The question")):
        raise Refused("The question cannot be empty.")
    if photo and not photo.is_file():
        raise Refused(f"{photo}: there is no such file.")
    image_id = _id_of(project, photo) if photo else clean_id(image_id, "The photo's id")
    asked = get_run(project, run) if run is not None else _run_for(project, image_id)
    arguments = {
        "run_id": asked.pk,
        "question": question,
        "image_id": image_id,
        "photo": str(photo.absolute()) if photo else None,
    }
    return Order(project, Job.Kind.ASK, f"Ask {asked.name}", arguments)


def _id_of(project: Project, photo: Path) -> str:
    """A photo that the project holds may have a detector's features."""
    with photo.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    held = Photo.objects.filter(project=project, sha256=sha256).order_by("pk").last()
    return held.image_id if held else ""


def _run_for(project: Project, image_id: str) -> Run:
    """The first that can read this photo: it has its features, or can make a grid of it."""
    if not (runs := list(askable_runs(project))):
        raise Refused(f"Project {project.name} has no run to ask. Train one first.")
    sets = list(project.feature_sets.all())
    readable = {each.origin for each in sets if each.grid_model}
    readable |= {name for name in {e.origin for e in sets} if image_id in features_of(sets, name)}
    return next((run for run in runs if run.feature_origin in readable), runs[0])


def note_asker(order: Order, asker: User) -> None:
    """Asking a test item's own question shows its prediction, as an error analysis does."""
    image_id, question = order.arguments["image_id"], fold(order.arguments["question"])
    tests = order.project.items.filter(image_id=image_id, split__role=SplitRole.TEST)
    same = {
        text.question_id
        for text in read_texts(with_texts(tests))
        for wording in (text.source_question, text.silver_question, text.revised_question)
        if wording and fold(wording) == question
    }
    if same - reveal(order.project, same, asker).keys():
        raise Refused("This is a test item that you are reviewing, so the model may not answer it.")


def await_answer(job: Job) -> Job:
    """A worker that has the model loaded takes a moment, so it is worth waiting for."""
    end = time.monotonic() + PATIENCE_SECONDS
    while not (job.is_over or job.lacks_worker) and time.monotonic() < end:
        time.sleep(0.05)
        job.refresh_from_db()
    return job
