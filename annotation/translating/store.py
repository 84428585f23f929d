"""What the translation worker stores, and reads back."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Coalesce

from annotation.catalogue import catalogue_of
from annotation.catalogue.shelves import stock_shelves
from annotation.catalogue.stamps import SHELF_SIZE, note_items
from annotation.jobs import sharing
from annotation.jobs.context import JobContext
from annotation.models import Batch, CachedTranslation, Notice, Silver
from annotation.models.jobs import Chunk
from annotation.progress import Progress
from annotation.storage.database import insert_rows, mark_changed

IN_CONTEXT = (Silver.Method.CONTEXT, Silver.Method.OPTION)
ENOUGH_VOTES = 20


class Wanted(NamedTuple):
    """An item to translate. With no English, `answer` is the one that its import left as it was."""

    pk: int
    silver_id: int | None
    revision_id: int | None
    question: str | None
    answer: str
    silver_question: str | None


def read_wanted(items: QuerySet[Any]) -> list[Wanted]:
    rows = items.values_list(
        *("pk", "machine__pk", "latest__pk", "english__question"),
        Coalesce("english__answer", "machine__answer"),
        "machine__question",
    )
    return list(map(Wanted._make, rows))


def store_chunk(
    context: JobContext,
    chunk: Chunk,
    batch: Batch,
    items: QuerySet[Any],
    translations: dict[Wanted, tuple[str, str, str, float | None]],
) -> None:
    """`items` is read again, to leave out those that a person or an import reached meanwhile."""
    silvers, notices = [], []
    methods: Counter[str] = Counter()
    with context.committing():
        for item in filter(translations.__contains__, read_wanted(items)):
            question, answer, method, confidence = translations[item]
            methods[method] += 1
            failed = method == Silver.Method.FAILED
            if failed and (item.silver_id or batch.proposed):
                continue  # the earlier translation is better than none
            if batch.answers_only:
                question = item.silver_question or ""
            text = (batch.pk, item.pk, question, answer)
            silvers.append((*text, method, confidence))
            if failed and not item.revision_id:
                notices.append((*text, Notice.Reason.EMPTY_TEXT.value))
        columns = "batch_id item_id question answer"
        insert_rows(Silver, f"{columns} method confidence", silvers)
        insert_rows(Notice, f"{columns} reason", notices)
        note_items(batch, [silver[1] for silver in silvers])
        sharing.finish(chunk, methods)
        if batch.published:
            mark_changed(context.project, by_batch=True)
    if chunk.first_item // SHELF_SIZE != (chunk.last_item + 1) // SHELF_SIZE:
        stock_shelves(context.project, Progress(), coming=batch)  # one has just been finished


def answer_report(methods: Counter[str]) -> dict[str, Any]:
    """Failures stay in the denominator; only the words for yes and no leave it."""
    return {
        "translated": methods.total() - methods[Silver.Method.FAILED],
        "methods": dict(methods.most_common()),
        "open_answers": methods.total() - methods[Silver.Method.FIXED],
        "in_context": sum(methods[method] for method in IN_CONTEXT),
    }


class UsualAnswers:
    """Each English answer's most common translation in context, in the project so far."""

    def __init__(self, batch: Batch) -> None:
        batches = batch.project.batches.filter(Q(published=True) | Q(pk=batch.pk))
        self.silvers = Silver.including_pending.filter(batch__in=batches, method__in=IN_CONTEXT)
        self.catalogue = catalogue_of(batch.project)
        # A frequent answer has tens of thousands of rows, too many to count for every chunk.
        self.settled: dict[str, str] = {}

    def __call__(self, answers: Sequence[str]) -> dict[str, str]:
        unsettled = set(answers) - self.settled.keys()
        kinds = (kind for kind in self.catalogue.census if kind.english in unsettled)
        rows = self.silvers.filter(item__among=self.catalogue.items_of(kinds).tolist())
        counted = rows.values_list("item__source__answer", "answer").annotate(Count("pk"))
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for english, translated, count in sorted(counted):
            votes[english][translated] = count
        usual = {english: each.most_common(1)[0][0] for english, each in votes.items()}
        self.settled |= {key: usual[key] for key in votes if votes[key].total() >= ENOUGH_VOTES}
        known = usual | self.settled
        return {english: known[english] for english in answers if english in known}


class TranslationCache:
    """One engine's outputs. A job that was killed finds its finished batches here."""

    def __init__(self, signature: str) -> None:
        self.signature = signature

    def get_many(self, keys: Sequence[str]) -> dict[str, str]:
        by_hash = {self._hash(key): key for key in keys}
        found = CachedTranslation.objects.filter(key__among=list(by_hash))
        return {by_hash[hashed]: output for hashed, output in found.values_list("key", "output")}

    def set_many(self, values: dict[str, str]) -> None:
        # In one order, or two workers that made the same outputs could wait for each other.
        rows = sorted((self._hash(key), output) for key, output in values.items())
        CachedTranslation.objects.bulk_create(
            [CachedTranslation(key, output) for key, output in rows], ignore_conflicts=True
        )

    def _hash(self, key: str) -> str:
        return hashlib.sha256(f"{self.signature}\0{key}".encode()).hexdigest()
