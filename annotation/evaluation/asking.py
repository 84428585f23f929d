"""Asking a run one question about one photo."""

import time
from pathlib import Path

from annotation.errors import Refused
from annotation.evaluation.sightings import reveal
from annotation.experiments import get_run
from annotation.formats.text import clean_id, clean_text
from annotation.jobs.lifecycle import Order
from annotation.language.folding import fold
from annotation.models import Job, Project, Run, SplitRole, User
from annotation.texts import read_texts, with_texts

TOP = 5
PATIENCE_SECONDS = 15


def order_asking(
    project: Project,
    question: str,
    run: int | None = None,
    image_id: str | None = None,
    photo: Path | None = None,
) -> Order:
    """Unless told which, the newest run that sees and reads the translation."""
    if bool(image_id) == bool(photo):
        raise Refused("Give the id of one of the project's photos, or a photo, and only one.")
    if not (question := clean_text(question.strip(), "The question")):
        raise Refused("The question cannot be empty.")
    if photo and not photo.is_file():
        raise Refused(f"{photo}: there is no such file.")
    runs = Run.objects.filter(release__project=project).order_by("blind", "english", "-pk")
    if not (asked := get_run(project, run) if run is not None else runs.first()):
        raise Refused(f"Project {project.name} has no run to ask. Train one first.")
    arguments = {
        "run_id": asked.pk,
        "question": question,
        "image_id": clean_id(image_id.strip(), "The photo's id") if image_id else None,
        "photo": str(photo.absolute()) if photo else None,
    }
    return Order(project, Job.Kind.ASK, f"Ask {asked.name}", arguments)


def note_asker(order: Order, asker: User) -> None:
    """Asking a test item's own question shows its prediction, as an error analysis does."""
    image_id, question = order.arguments["image_id"], fold(order.arguments["question"])
    tests = order.project.items.filter(image_id=image_id or "", split__role=SplitRole.TEST)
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
