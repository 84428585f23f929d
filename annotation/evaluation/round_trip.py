"""Translate-test: the questions into English, an English run, and its answers back in context.

The workers never import each other, so it is three jobs. Each gets the worker's part as a function.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypedDict

from annotation.errors import Refused
from annotation.evaluation.entries import SAW_SPLIT, Predict, from_run
from annotation.evaluation.exams import Entry, Exam
from annotation.evaluation.experiments import get_run
from annotation.jobs.chain import cargo_from, hand_on
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.models import Job, Run, Score
from annotation.publishing.releases import get_release

STEPS = {
    Job.Kind.TO_ENGLISH: "1 of 3: the questions into English",
    Job.Kind.ANSWER: "2 of 3: answer in English",
    Job.Kind.TO_TARGET: "3 of 3: the answers back",
}


class Trip(TypedDict):
    release: int
    split: str
    runs: list[int]
    questions: dict[str, str]  # in English, by question id; a failed translation is left out
    answers: list[dict[str, str]]  # each run's


def begin(context: JobContext, exam: Exam, runs: Sequence[Run]) -> dict[str, Any]:
    if not (wanted := [run.pk for run in runs if not exam.has(_whole_name(run))]):
        return {}
    context.log("The other rows are stored. Translate-test, which can be left out, follows.")
    trip = Trip(release=exam.release.pk, split=exam.split, runs=wanted, questions={}, answers=[])
    return _go_on(context, Job.Kind.TO_ENGLISH, trip)


def to_english(
    context: JobContext, after: int, translate: Callable[[list[str]], list[str]]
) -> dict[str, Any]:
    trip, exam, _ = _arrive(context, after)
    english = translate([each.question for each in exam.questions])
    pairs = zip(exam.questions, english, strict=True)
    trip["questions"] = {each.question_id: text for each, text in pairs if text}
    if not trip["questions"]:
        raise Refused("No question could be translated into English. Check the model in Settings.")
    return _go_on(context, Job.Kind.ANSWER, trip)


def answer(context: JobContext, after: int, predict: Predict) -> dict[str, Any]:
    trip, exam, runs = _arrive(context, after)
    asked = [
        each._replace(question=trip["questions"][each.question_id])
        for each in exam.questions
        if each.question_id in trip["questions"]
    ]
    in_english = exam.same_items(Score.Against.SOURCE)
    for run in runs:
        entry = from_run(run, in_english, predict, asked)
        trip["answers"].append(dict(entry.answers))
        name = f"{run.name}, questions translated"
        if in_english.selection.examples and not in_english.has(name):
            notes = [*entry.notes, f"By {context.project.back_translation_model}."]
            kind = Score.Kind.FIRST_STEP
            in_english.mark(context, replace(entry, system=name, kind=kind, notes=notes))
    return _go_on(context, Job.Kind.TO_TARGET, trip)


def to_target(
    context: JobContext,
    after: int,
    translate: Callable[[list[tuple[str, str]], list[str]], list[str]],
) -> dict[str, Any]:
    """`translate` gets English pairs with the questions as first asked, and gives answers."""
    trip, exam, runs = _arrive(context, after)
    asked = {each.question_id: each.question for each in exam.questions}
    for run, english in zip(runs, trip["answers"], strict=True):
        if not exam.has(_whole_name(run)):
            pairs = [(trip["questions"][key], answer) for key, answer in english.items()]
            back = translate(pairs, [asked[key] for key in english])
            answers = {key: answer for key, answer in zip(english, back, strict=True) if answer}
            project = context.project
            notes = [f"By {project.back_translation_model} and {project.translation_model}."]
            if exam.split in run.seen_splits:
                notes.append(SAW_SPLIT)
            kind = Score.Kind.TRANSLATE_TEST
            exam.mark(context, Entry(_whole_name(run), kind, answers, notes, run))
    return {"release": trip["release"], "split": trip["split"]}


def _whole_name(run: Run) -> str:
    return f"{run.name}, translate-test"


def _go_on(context: JobContext, kind: Job.Kind, trip: Trip) -> dict[str, Any]:
    return hand_on(context, Order(context.project, kind, f"Translate-test {STEPS[kind]}"), trip)


def _arrive(context: JobContext, after: int) -> tuple[Trip, Exam, list[Run]]:
    trip: Trip = cargo_from(after)
    exam = Exam.best(get_release(context.project, trip["release"]), trip["split"])
    return trip, exam, [get_run(context.project, pk) for pk in trip["runs"]]
