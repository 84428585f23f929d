"""The items that a translation is for, and the batch and chunks that it works through."""

from collections.abc import Iterator
from typing import Any

from django.db.models import F, Q, QuerySet

from annotation.administration.projects import get_split
from annotation.catalogue import catalogue_of
from annotation.chunking import chunks
from annotation.jobs.context import JobContext
from annotation.jobs.sharing import divide
from annotation.models import Batch, Job, Silver
from annotation.models.jobs import Chunk
from annotation.storage.texts import with_texts
from annotation.translating.proposals import refuse_second_proposal
from annotation.translating.translations import (
    find_tuning,
    imports_of_questions_only,
    model_name,
    with_english_answers,
)

NOT_LOADED = "?"  # as a signature, that of no earlier batch


def new_batch(job: Job, model: str, again: bool, answers_only: bool) -> Batch:
    tuning = find_tuning(job.project, model)
    return Batch(
        project=job.project,
        job=job,
        attempt=job.attempt,
        # Releases credit the origin, so a tuned model names its base.
        origin=f"{model} ({model_name(tuning.base)})" if tuning else model_name(model),
        tuning=tuning,
        signature=NOT_LOADED,
        answers_only=answers_only,
        proposed=again,
        published=not again,  # so that translations can be reviewed as they arrive
    )


def needs_model(batch: Batch, split: str | None) -> bool:
    """Whether any engine could have work to do. Loading one may take a download."""
    resuming = batch.project.batches.filter(job=batch.job)
    return resuming.exists() or any(_keys_to_translate(batch, split))


def plan(context: JobContext, batch: Batch, split: str | None, chunk_size: int) -> Batch | None:
    """Store a new batch with its chunks, unless there is nothing to do or the job is resuming."""
    project = context.project
    if started := project.batches.filter(job=context.job).first():
        return started
    if not (divided := divide(context.job, _keys_to_translate(batch, split), chunk_size)):
        return None
    with context.committing():
        if batch.proposed:
            refuse_second_proposal(project)
        batch.save()
        Chunk.objects.bulk_create(divided)
    return batch


def to_translate(batch: Batch, split: str | None) -> QuerySet[Any]:
    """English with no silver, or on which another engine failed. A proposal adds other silver."""
    project = batch.project
    if batch.answers_only:
        items = with_english_answers(project)
    else:
        # Where only questions were imported, people wrote them.
        human = Q(answers_only=True) | Q(pk__in=imports_of_questions_only(project))
        kept = project.batches.filter(Q(signature=batch.signature) | human)
        missing, unjudged = Q(machine__pk=None), Q(latest__pk=None)
        replaceable = unjudged & ~Q(made_in__in=kept)
        if batch.proposed:
            wanted = (missing & unjudged) | replaceable
        else:
            wanted = missing | (replaceable & Q(machine__method=Silver.Method.FAILED))
        # Without the alias, Django would negate the condition with a subquery for each item.
        items = with_texts(project.items.all()).alias(made_in=F("machine__batch"))
        items = items.filter(wanted, english__pk__isnull=False)
    return (items.filter(split=get_split(project, split)) if split else items).order_by("pk")


def _keys_to_translate(batch: Batch, split: str | None) -> Iterator[int]:
    """A few candidates at a time: asked about all items at once, PostgreSQL can take hours."""
    catalogue, wanted = catalogue_of(batch.project), to_translate(batch, split)
    replaces = batch.proposed or batch.answers_only
    likely = catalogue.where(lambda kind: replaces or not kind.usable)
    if split:
        likely &= catalogue.of_split(get_split(batch.project, split).pk)
    for pks in chunks(map(int, catalogue.pks[likely]), 5000):
        yield from wanted.filter(pk__among=pks).values_list("pk", flat=True)
