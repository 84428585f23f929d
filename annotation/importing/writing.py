"""Writes every part of an import unseen, and publishes them together."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from annotation.administration.projects import get_split, role_from_name
from annotation.errors import Refused
from annotation.formats.edited_sheets import refuse_exported_silver
from annotation.importing.edits import EditImport
from annotation.importing.photos import PhotoImport
from annotation.importing.questions import QuestionImport
from annotation.importing.staging import TEXT_PARTS, Staging
from annotation.importing.zeros import refuse_lost_zeros
from annotation.jobs.context import JobContext
from annotation.models import Batch, Split
from annotation.review.relabelling import relabel_after_english
from annotation.storage.batches import discard, sweep_abandoned
from annotation.storage.database import mark_changed

Columns = Mapping[str, Mapping[str, str]]  # for each part, the heading of each unusual column


def write_import(
    context: JobContext, split: str, paths: Mapping[str, Path], dry_run: bool, columns: Columns
) -> Counter[str]:
    """A dry run does everything but publish, so it finds all that the real one would."""
    sweep_abandoned(context.project)
    written: dict[Batch, Counter[str]] = {}

    def new_batch() -> tuple[Batch, Counter[str]]:
        job = context.job
        batch = Batch.objects.create(project=context.project, job=job, attempt=job.attempt)
        return batch, written.setdefault(batch, Counter())

    try:
        texts: QuestionImport | EditImport | None = None
        if "edits" in paths:
            texts = EditImport(*new_batch(), get_split(context.project, split) if split else None)
            texts.write(paths["edits"], context)
        elif questions := {part: paths[part] for part in TEXT_PARTS if part in paths}:
            texts = _write_questions(context, *new_batch(), split, questions, columns)
        # In a batch of their own, photos outlive a split that is deleted.
        PhotoImport(*new_batch(), context).write(paths)
        filled = [batch.pk for batch, counts in written.items() if counts.total()]
        if filled and not dry_run:
            if isinstance(texts, QuestionImport) and texts.added.total():
                texts.prepare(context)
            with context.committing():
                if texts:
                    texts.yield_to_people()
                Batch.objects.filter(pk__in=filled).update(published=True)
                if texts and texts.added["source"]:
                    relabel_after_english(texts.batch)
                mark_changed(context.project, by_batch=True)
    finally:
        for batch in written:
            discard(batch)
    return sum(written.values(), Counter[str]())


def _write_questions(
    context: JobContext,
    batch: Batch,
    added: Counter[str],
    name: str,
    paths: Mapping[str, Path],
    columns: Columns,
) -> QuestionImport:
    held = batch.project.splits.filter(name__iexact=name).first()
    if held and "gold" in paths:
        refuse_exported_silver(paths["gold"])
    split = held or Split.objects.create(
        batch=batch, project=batch.project, name=name, role=role_from_name(name)
    )
    questions = QuestionImport(batch, split, added)
    with Staging(context.scratch / "staging.sqlite3", paths, context, columns) as staging:
        try:
            questions.write(staging, context)
        except Refused:  # lost zeros pass for a duplicate, or for a question on the wrong photo
            refuse_lost_zeros(context, split, paths, columns)
            raise
    # Or they bring items that are new beside the split's own, or beside the largest file's.
    if added["items"] > (0 if held else max(added["source"], added["silver"], added["gold"])):
        refuse_lost_zeros(context, split, paths, columns)
    return questions
