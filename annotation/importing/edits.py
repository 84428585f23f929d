"""The changed rows of an exported spreadsheet become revisions, or go to a reviewer."""

import uuid
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from django.db import transaction

from annotation.answers.normalising import Normaliser
from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.formats.checksums import Checksum
from annotation.formats.edited_sheets import Edit, read_edits
from annotation.language.folding import search_text
from annotation.models import Batch, Item, Notice, Project, Revision, Route, Sighting, Split, State
from annotation.progress import Progress
from annotation.storage.texts import ItemText, read_texts, with_texts

ROWS_AT_ONCE = 2000


class EditImport:
    def __init__(self, batch: Batch, added: Counter[str], split: Split | None) -> None:
        self.batch = batch
        self.split = split
        self.added = added
        self.project = Project.objects.get(pk=batch.project_id)
        self.normaliser = Normaliser(self.project)
        self.built_on: dict[int, int | None] = {}  # the revision that each edit follows, by item

    def write(self, path: Path, progress: Progress) -> None:
        changed = 0
        for edits in chunks(read_edits(path, progress), ROWS_AT_ONCE):
            self._write_chunk(path, edits)
            changed += len(edits)
        progress.log(f"Rows changed in the spreadsheet: {changed:,}")
        if held := changed - self.added["edits"] - self.added["notices"]:
            progress.log(f"Of those, already known: {held:,}")

    def yield_to_people(self) -> None:
        """Someone may have saved an item since it was compared. Their text stays."""
        if Project.objects.filter(pk=self.project.pk, version=self.project.version).exists():
            return
        for pks in chunks(self.built_on, ROWS_AT_ONCE):
            latest = with_texts(Item.objects.filter(pk__among=pks)).values_list("pk", "latest__pk")
            moved = [item for item, revision in latest if revision != self.built_on[item]]
            for revision in Revision.including_pending.filter(batch=self.batch, item__in=moved):
                self._notice(revision.item_id, *revision.text).save()
                revision.delete()
                self.added.update(edits=-1, notices=1)

    def _write_chunk(self, path: Path, edits: list[Edit]) -> None:
        news = list(_unknown(self.project, edits))
        pks = [text.pk for _, text in news if text]
        # Nobody knows who edited the sheet, so it may be one who saw a model's answer.
        sighted = set(Sighting.objects.filter(item__among=pks).values_list("item", flat=True))
        revisions, notices = [], []
        for edit, text in news:
            if not text or (self.split and text.split_id != self.split.pk):
                place = f"split {self.split.name}" if self.split else "this project"
                raise Refused(
                    f"{path.name}: row {edit.number:,}: {place} has no question {edit.question_id}."
                )
            if self._checksum(text) == edit.exported and text.pk not in sighted:
                revisions.append(self._revision(text, edit, path))
                self.built_on[text.pk] = text.revision_id
            else:
                notices.append(self._notice(text.pk, edit.question, edit.answer))
        with transaction.atomic():
            self.added["edits"] += len(Revision.objects.bulk_create(revisions))
            self.added["notices"] += len(Notice.objects.bulk_create(notices))

    def _checksum(self, text: ItemText) -> Checksum | None:
        """As an export would have it now. None where only a reviewer may change the item."""
        if text.state == State.GOLD:
            best = (text.revised_question or "", text.revised_answer or "")
        elif text.state == State.SILVER:
            best = self.normaliser.silver(text)
        else:
            return None
        return Checksum.of(text.question_id, *best, text.state)

    def _revision(self, text: ItemText, edit: Edit, path: Path) -> Revision:
        forms, english = self.project.answer_forms, text.source_answer or ""
        return Revision(
            batch=self.batch,
            item_id=text.pk,
            save_id=_save_id(text, edit),
            question=edit.question,
            answer=edit.answer,
            canonical=forms.canonical(edit.answer, english, edit.question),
            disagrees=forms.disagrees(edit.question, edit.answer, english),
            search_text=search_text(edit.question, edit.answer),
            comment=f"Edited in {path.name}",
            route=Route.EDITS,
            shown_silver_id=text.silver_id,
            ruling=bool(text.revision_id),  # the editor saw the text that it replaces
        )

    def _notice(self, item: int, question: str, answer: str) -> Notice:
        reason = Notice.Reason.OTHER_GOLD
        return Notice(
            batch=self.batch, item_id=item, reason=reason, question=question, answer=answer
        )


def holds_new_edits(project: Project, path: Path) -> bool:
    changed = chunks(read_edits(path, Progress()), ROWS_AT_ONCE)
    return any(any(_unknown(project, edits)) for edits in changed)


def _unknown(project: Project, edits: list[Edit]) -> Iterator[tuple[Edit, ItemText | None]]:
    """The edits that the project has not had yet, each with its item if it has one."""
    items = project.items.filter(question_id__among=[edit.question_id for edit in edits])
    held = {text.question_id: text for text in read_texts(with_texts(items))}
    pks = [text.pk for text in held.values()]
    # Undone revisions and settled notices too: a sheet must not bring back what was rejected.
    taken = set(Revision.objects.filter(item__among=pks).values_list("save_id", flat=True))
    noticed = set(Notice.objects.filter(item__among=pks).values_list("item", "question", "answer"))
    for edit in edits:
        if text := held.get(edit.question_id):
            new, gold = (edit.question, edit.answer), (text.revised_question, text.revised_answer)
            stands = text.state == State.GOLD and gold == new
            if stands or _save_id(text, edit) in taken or (text.pk, *new) in noticed:
                continue
        yield edit, text


def _save_id(text: ItemText, edit: Edit) -> uuid.UUID:
    """The same edit of the same exported row is the same save."""
    return uuid.uuid5(
        uuid.NAMESPACE_OID, f"{text.pk} {edit.exported} {edit.question}\0{edit.answer}"
    )
