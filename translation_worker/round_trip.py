"""The first and last jobs of translate-test."""

from typing import Any

from django.conf import settings

from annotation.errors import Refused
from annotation.evaluation import round_trip
from annotation.jobs.context import JobContext
from annotation.jobs.running import handles
from annotation.models import Job
from annotation.translating.translations import choose_model
from translation_worker.engine import load_engine
from translation_worker.tasks import load_translator, pair_translator


@handles(Job.Kind.TO_ENGLISH)
def to_english(context: JobContext, after: int) -> dict[str, Any]:
    project = context.project
    if not project.back_translation_model:
        raise Refused("Translate-test needs a model into English. Name one in Settings.")
    model, prefix = project.back_translation_model, project.back_translation_prefix
    context.stage(f"Loading {model}")
    engine = load_engine(model, prefix, settings.HOME / "translators", from_english=False)

    def translate(questions: list[str]) -> list[str]:
        context.stage("Translating the questions")
        # Yes needs no translating, so only the questions go through the model.
        pairs = [(question, "yes") for question in questions]
        return [each.question for each in pair_translator(context, engine)(pairs)]

    return round_trip.to_english(context, after, translate)


@handles(Job.Kind.TO_TARGET)
def to_target(context: JobContext, after: int) -> dict[str, Any]:
    engine = load_translator(context, *choose_model(context.project, None, None))

    def translate(pairs: list[tuple[str, str]], asked: list[str]) -> list[str]:
        context.stage("Translating the answers")
        return [each.answer for each in pair_translator(context, engine)(pairs, questions=asked)]

    return round_trip.to_target(context, after, translate)
