"""Asking for a translation, and storing what the translation worker makes."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.db.models import Q, QuerySet

from annotation.database import mark_changed
from annotation.errors import Refused
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.language.folding import search_text
from annotation.models import Batch, CachedTranslation, Job, Notice, Project, Silver
from annotation.projects import get_split
from annotation.texts import ItemText, with_texts


def order_translation(
    project: Project,
    split: str | None = None,
    model: str | None = None,
    prefix: str | None = None,
    again: bool = False,
) -> Order:
    if not (project.yes_word and project.no_word):
        raise Refused(f"Set the words for yes and no in the settings of {project.name} first.")
    split = get_split(project, split).name if split else None
    model = model or project.translation_model
    if prefix is None:
        # The project's prefix was chosen for the project's model.
        prefix = project.translation_prefix if model == project.translation_model else ""
    if Path(model).is_dir():
        model = str(Path(model).resolve())
    return Order(
        project,
        Job.Kind.TRANSLATE,
        f"Translate {split or 'all splits'} with {model_name(model)}",
        {"split": split, "model": model, "prefix": prefix, "again": again},
    )


def model_name(model: str) -> str:
    """Releases are shared, so they name a model's folder without the path to it."""
    return Path(model).name if Path(model).is_absolute() else model


def to_translate(project: Project, split: str | None, signature: str, again: bool) -> QuerySet[Any]:
    """English with no silver, or on which another engine failed. `again` adds all other silver."""
    items = get_split(project, split).items if split else project.items
    replaceable = Q(latest__pk=None) & ~Q(
        machine__batch__in=project.batches.filter(signature=signature)
    )
    if not again:
        replaceable &= Q(machine__method=Silver.Method.FAILED)
    wanted = Q(machine__pk=None) | replaceable
    return with_texts(items.all()).filter(wanted, english__pk__isnull=False).order_by("pk")


def start_batch(context: JobContext, model: str, signature: str) -> Batch:
    """Published from the start: translations can be reviewed as they arrive."""
    return Batch.objects.create(
        project=context.project,
        job=context.job,
        attempt=context.job.attempt,
        origin=model_name(model),
        signature=signature,
        published=True,
    )


def store_silver(
    context: JobContext,
    batch: Batch,
    items: Sequence[ItemText],
    translations: Sequence[tuple[str, str, str]],
) -> None:
    silvers, notices = [], []
    for item, (question, answer, method) in zip(items, translations, strict=True):
        text = {"batch": batch, "item_id": item.pk, "question": question, "answer": answer}
        failed = method == Silver.Method.FAILED
        if failed and item.silver_id:
            continue  # the earlier translation is better than none
        silvers.append(Silver(**text, method=method, search_text=search_text(question, answer)))
        if failed and not item.revision_id:
            notices.append(Notice(**text, reason=Notice.Reason.EMPTY_TEXT))
    with context.committing():
        Silver.objects.bulk_create(silvers)
        Notice.objects.bulk_create(notices)
        mark_changed(context.project, by_batch=True)


class TranslationCache:
    """One engine's outputs. A job that was killed finds its finished batches here."""

    def __init__(self, signature: str) -> None:
        self.signature = signature

    def get_many(self, keys: Sequence[str]) -> dict[str, str]:
        by_hash = {self._hash(key): key for key in keys}
        found = CachedTranslation.objects.filter(key__in=by_hash).values_list("key", "output")
        return {by_hash[hashed]: output for hashed, output in found}

    def set_many(self, values: dict[str, str]) -> None:
        rows = [CachedTranslation(self._hash(key), output) for key, output in values.items()]
        CachedTranslation.objects.bulk_create(rows, ignore_conflicts=True)

    def _hash(self, key: str) -> str:
        return hashlib.sha256(f"{self.signature}\0{key}".encode()).hexdigest()
