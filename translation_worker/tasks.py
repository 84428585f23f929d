"""The jobs of the `translate` queue."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.conf import settings

from annotation.catalogue.shelves import stock_shelves
from annotation.jobs import sharing
from annotation.jobs.context import JobContext
from annotation.jobs.running import handles
from annotation.models import Batch, Job, Silver
from annotation.models.jobs import Chunk
from annotation.risk.order import keep_risk_fresh
from annotation.storage.batches import sweep_abandoned
from annotation.translating import proposals, translations
from annotation.translating.plans import needs_model, new_batch, plan, to_translate
from annotation.translating.store import (
    TranslationCache,
    UsualAnswers,
    answer_report,
    read_wanted,
    store_chunk,
)
from translation_worker import pipeline
from translation_worker.engine import Engine, load_engine


@handles(Job.Kind.TRANSLATE)
def translate(
    context: JobContext, split: str | None, model: str, prefix: str, again: bool, answers_only: bool
) -> dict[str, Any]:
    sweep_abandoned(context.project)
    new, batch = new_batch(context.job, model, again, answers_only), None
    if needs_model(new, split):
        engine = load_translator(context, model, prefix)
        new.signature = engine.signature
        batch = plan(context, new, split, pipeline.ITEMS_AT_ONCE)
    if batch:
        context.log(f"Translating on {engine.device} ({engine.description}).")
        _translate_chunks(context, engine, batch, split, sharing.lead(context, "Translating"))
    elif again or answers_only:
        context.log("All is validated, translated by this model, or has imported human questions.")
    else:
        context.log("Every item with English already has a machine translation.")
        context.log("To see what this model would change in those, translate with --again.")
        if left := translations.with_english_answers(context.project).count():
            context.log(f"Answers still in English: {left:,}. Translate with --answers-only.")

    report = answer_report(sharing.total_counts(context.job))
    for method, count in report["methods"].items():
        context.log(f"{Silver.Method(method).label}: {count:,}")
    stock_shelves(context.project, context, coming=batch)
    if batch and batch.proposed:
        context.stage("Comparing with the current translations")
        report["proposal"] = proposals.count_changes(batch)
    elif batch:
        keep_risk_fresh(context.project)
    return report


@handles(Job.Kind.HELP)
def help_translate(context: JobContext) -> dict[str, Any]:
    job = context.job.parent
    assert job
    engine = load_translator(context, job.arguments["model"], job.arguments["prefix"])
    context.stage("Translating")
    batch = Batch.objects.get(job=job)
    _translate_chunks(context, engine, batch, job.arguments["split"], sharing.assist(context, job))
    return {}


@handles(Job.Kind.TUNE)
def tune(context: JobContext, model: str, prefix: str, seed: int) -> dict[str, Any]:
    # Imported here, so that translating never waits for sacreBLEU and torch.
    from annotation.translating import tunings
    from translation_worker import tuning

    project = context.project
    if done := project.tunings.filter(job=context.job).first():
        return {"model": done.name}
    tuned_on, held = tunings.hold_back(tunings.enough_pairs(project), seed)
    context.log(f"Tuning on {len(tuned_on):,} pairs, with {len(held):,} on other photos held back.")

    def try_out(name: str) -> list[pipeline.Translation]:
        translator = pair_translator(context, load_translator(context, name, prefix))
        context.stage("Translating the pairs held back", len(held))
        return translator([(pair.english, pair.english_answer) for pair in held])

    base = try_out(model)
    folder = context.scratch / "tuned"
    questions = [(pair.english, pair.validated) for pair in tuned_on]
    tuning.tune(model, prefix, questions, folder, seed=seed, progress=context)
    kept = tunings.keep(
        context,
        folder,
        base=model,
        prefix=prefix,
        seed=seed,
        splits=sorted({pair.split for pair in tuned_on}),
        pairs=len(tuned_on),
        comparison=tunings.compare(project, held, {"base": base, "tuned": try_out(str(folder))}),
    )
    return {"model": kept.name}


def load_translator(context: JobContext, model: str, prefix: str) -> Engine:
    context.stage(f"Loading {translations.model_name(model)}")
    tuned = translations.find_tuning(context.project, model)
    return load_engine(str(tuned.folder) if tuned else model, prefix, settings.HOME / "translators")


def pair_translator(context: JobContext, engine: Engine) -> partial[list[pipeline.Translation]]:
    return partial(
        pipeline.translate_pairs,
        engine,
        yes=context.project.yes_word,
        no=context.project.no_word,
        cache=TranslationCache(engine.signature),
        progress=context,
    )


def _translate_chunks(
    context: JobContext, engine: Engine, batch: Batch, split: str | None, chunks: Iterable[Chunk]
) -> None:
    translator, usual = pair_translator(context, engine), UsualAnswers(batch)
    wanted = to_translate(batch, split)
    for chunk in chunks:
        query = wanted.filter(pk__range=(chunk.first_item, chunk.last_item))
        items = read_wanted(query)
        pairs = [(item.question or "", item.answer) for item in items]
        given = [item.silver_question or "" for item in items] if batch.answers_only else None
        results = translator(pairs, usual=usual, questions=given)
        store_chunk(context, chunk, batch, query, dict(zip(items, results, strict=True)))
