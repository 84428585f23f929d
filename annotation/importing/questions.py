"""Compares staged questions with what the project holds, and writes what is new."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import repeat
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotation.catalogue.shelves import stock_shelves
from annotation.catalogue.stamps import note_write
from annotation.chunking import chunks
from annotation.importing.staging import Record, Staging
from annotation.language.folding import search_text
from annotation.models import (
    Batch,
    Details,
    Item,
    Notice,
    Revision,
    Route,
    Silver,
    Source,
    Split,
    Verdict,
)
from annotation.progress import Progress
from annotation.storage.behind import writing_behind
from annotation.storage.database import insert_rows, update_statistics
from annotation.storage.texts import ItemText, read_texts, with_texts

ITEMS_AT_ONCE = 5000
LARGE = 5000  # rows
IMPORTED = Silver.Method.IMPORTED.value
# What is counted: its table, and the columns after the batch and the item.
TABLES: dict[str, tuple[Any, str]] = {
    "source": (Source, "question answer"),
    "details": (Details, "type fields"),
    "silver": (Silver, "question answer method"),
    "gold": (Revision, "question answer search_text canonical disagrees route"),
    "notices": (Notice, "question answer reason"),
}
Rows = dict[str, list[tuple[Any, ...]]]  # by table; each starts with its question id
NOTHING_YET = ItemText._make([None] * len(ItemText._fields))


class QuestionImport:
    def __init__(self, batch: Batch, split: Split, added: Counter[str]) -> None:
        self.batch = batch
        self.project = batch.project
        self.split = split
        self.added = added
        self.is_first = not self.project.items.exists()

    def write(self, staging: Staging, progress: Progress) -> None:
        progress.stage("Storing questions", staging.size)
        with writing_behind() as write:
            for done, chunk in enumerate(chunks(staging.by_item(), ITEMS_AT_ONCE)):
                write(partial(self._store, *self._compare(staging, chunk)))
                if not self.is_first and done in (1, 4, 16, 64):  # or each lookup would scan them
                    write(partial(update_statistics, Item))
                progress.advance(sum(map(len, chunk)))

    def prepare(self, progress: Progress) -> None:
        """Before publishing, so that pages are quick from the first moment."""
        with writing_behind() as write:
            if self.added.total() > LARGE:
                write(update_statistics)
            stock_shelves(self.project, progress, coming=self.batch)

    def yield_to_people(self) -> None:
        """Someone may have saved an item since it was compared. Their text stays the gold."""
        overtaken = Revision.including_pending.filter(
            Exists(Revision.objects.filter(item=OuterRef("item"), undone_by=None)), batch=self.batch
        )
        for revision in overtaken:
            text = {
                "item_id": revision.item_id,
                "question": revision.question,
                "answer": revision.answer,
            }
            if not Revision.objects.filter(**text, undone_by=None).exists():
                Notice.objects.create(batch=self.batch, reason=Notice.Reason.OTHER_GOLD, **text)
                self.added["notices"] += 1
            revision.delete()
            self.added["gold"] -= 1

    def _compare(
        self, staging: Staging, chunk: list[dict[str, Record]]
    ) -> tuple[dict[str, int], list[Record], Rows]:
        """The keys of the known items, the new items, and the new rows."""
        firsts = [next(iter(parts.values())) for parts in chunk]
        sought = [] if self.is_first else [first.question_id for first in firsts]
        items = self.project.items.filter(question_id__among=sought)
        known = {text.question_id: text for text in read_texts(with_texts(items))}
        judged = self._judged_texts(known.values()) if "gold" in staging.paths else set()
        rows: Rows = defaultdict(list)
        for first, parts in zip(firsts, chunk, strict=True):
            held = known.get(first.question_id, NOTHING_YET)
            english = parts["source"].answer if "source" in parts else held.source_answer or ""
            for record in parts.values():
                if cause := self._mismatch(record, first, held):
                    raise staging.refusal(record, cause)
                self._add_news(record, held, english, judged, rows)
        new = [first for first in firsts if first.question_id not in known]
        return {text.question_id: text.pk for text in known.values()}, new, rows

    def _store(self, known: dict[str, int], new: list[Record], rows: Rows) -> None:
        with transaction.atomic():
            batch, pks = self.batch.pk, known | self._insert_items(new)
            for name, values in rows.items():
                model, columns = TABLES[name]
                keyed = [(batch, pks[row[0]], *row[1:]) for row in values]
                insert_rows(model, f"batch_id item_id {columns}", keyed)
                self.added[name] += len(values)
            written = {row[0] for name in ("source", "details", "silver") for row in rows[name]}
            written.update(first.question_id for first in new)
            note_write(self.batch, zip(map(pks.__getitem__, written), repeat(self.split.pk)))

    def _mismatch(self, record: Record, first: Record, held: ItemText) -> str | None:
        if held.pk and held.split_id != self.split.pk:
            return f"it is already in split {Split.objects.get(pk=held.split_id).name}"
        image_id = held.image_id or first.image_id
        if record.image_id != image_id:
            return f"it belongs to photo {image_id}, not {record.image_id}"
        english = (held.source_question, held.source_answer)
        if record.part == "source" and english not in (
            (None, None),
            (record.question, record.answer),
        ):
            return 'its English is already "{}" with the answer "{}"'.format(*english)
        return None

    def _add_news(
        self,
        record: Record,
        held: ItemText,
        english: str,
        judged: set[tuple[int, str, str]],
        rows: Rows,
    ) -> None:
        part, _, question_id, _, question, answer, kind, details = record
        text = (question_id, question, answer)
        if part == "source":
            if held.source_question is None:
                rows["source"].append(text)
            if details and held.type is None:
                rows["details"].append((question_id, kind, details))
        elif part == "target":
            if (question, answer) != (held.silver_question, held.silver_answer):
                rows["silver"].append((*text, IMPORTED))
        elif (held.pk, question, answer) in judged:
            return
        elif not held.revision_id:
            forms = self.project.answer_forms
            label = forms.canonical(answer, english, question)
            grammar = (label, forms.disagrees(question, answer, english))
            rows["gold"].append(
                (*text, search_text(question, answer), *grammar, Route.IMPORT.value)
            )
            if not (question.strip() and answer.strip()):
                rows["notices"].append((*text, Notice.Reason.EMPTY_TEXT.value))
        else:
            rows["notices"].append((*text, Notice.Reason.OTHER_GOLD.value))

    def _insert_items(self, new: list[Record]) -> dict[str, int]:
        if not new:
            return {}
        owners = (self.batch.pk, self.project.pk, self.split.pk)
        before = Item.including_pending.order_by("pk").values_list("pk", flat=True).last() or 0
        insert_rows(
            Item,
            "batch_id project_id split_id question_id image_id",
            [(*owners, record.question_id, record.image_id) for record in new],
        )
        self.added["items"] += len(new)
        # Asked for the batch too, the planner would read all of it, taking it to be small.
        newest = Item.including_pending.filter(pk__gt=before)
        rows = newest.values_list("question_id", "pk", "batch")
        return {question_id: pk for question_id, pk, batch in rows if batch == owners[0]}

    @staticmethod
    def _judged_texts(items: Iterable[ItemText]) -> set[tuple[int, str, str]]:
        """Texts that were validated or imported before, even if undone since, are no news."""
        pks = [item.pk for item in items]
        return {
            row
            for rows in (Revision.objects.filter(verdict=Verdict.VALIDATE), Notice.objects.all())
            for row in rows.filter(item__among=pks).values_list("item", "question", "answer")
        }
