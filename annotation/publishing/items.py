"""The files of a release that hold its items, written in one pass."""

from collections import Counter
from pathlib import Path
from typing import IO, Any

import orjson

from annotation.answers.normalising import Normaliser
from annotation.formats import release as files
from annotation.formats.gqa import lxmert_record
from annotation.models import (
    Item,
    Revision,
    Silver,
    Split,
    SplitRole,
    State,
    Verdict,
)
from annotation.progress import Progress
from annotation.storage.database import bytewise
from annotation.storage.texts import ItemText, read_texts, with_texts


class ItemWriter:
    def __init__(self, folder: Path, normaliser: Normaliser, progress: Progress) -> None:
        self.folder = folder
        self.normaliser = normaliser
        self.progress = progress
        self.labels: set[str] = set()
        self.origins: Counter[str] = Counter()

    def write_split(self, split: Split, lines: IO[bytes]) -> dict[str, Any]:
        trains = split.role != SplitRole.TEST
        items = with_texts(split.items.all()).order_by(bytewise("question_id"))
        images, count = set(), 0
        states: Counter[str] = Counter()
        with (
            files.JsonList(self.folder / f"{split.name}.json") as best_file,
            files.JsonList(self.folder / f"{split.name}_gold.json") as gold_file,
        ):
            for count, text in enumerate(read_texts(items), 1):
                item = released_item(split.name, text, self.normaliser)
                lines.write(orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE))
                ids = (text.question_id, text.image_id)
                states[item["state"]] += 1
                if best := files.exported_text(item):
                    answer = files.exported_answer(item, best, trains)
                    best_file.append(lxmert_record(*ids, best["question"], answer))
                    if trains:
                        self.labels.add(answer)
                if gold := item["gold"]:
                    gold_file.append(lxmert_record(*ids, gold["question"], gold["answer"]))
                if text.silver_origin:
                    self.origins[text.silver_origin] += 1
                images.add(text.image_id)
                if count % 1000 == 0:
                    self.progress.advance(1000)
        self.progress.advance(count % 1000)
        return {
            "role": split.role,
            "items": count,
            "images": len(images),
            "exported": best_file.length,
            "gold": gold_file.length,
            "unresolved": states[State.DISPUTED] + states[State.FLAGGED],
            "untranslated": count - best_file.length - states[State.EXCLUDED],
            "exclusions": _exclusions(split),
        }


def _exclusions(split: Split) -> dict[str, str]:
    """The reason for each excluded item, by question id."""
    rulings = Revision.objects.filter(item__split=split, verdict=Verdict.EXCLUDE, undone_by=None)
    items = with_texts(Item.objects.filter(pk__in=rulings.values("item")))
    standing = rulings.filter(item__in=items.filter(latest__state=State.EXCLUDED).values("pk"))
    in_order = standing.order_by(bytewise("item__question_id"), "pk")
    return dict(in_order.values_list("item__question_id", "comment"))


def released_item(split: str, text: ItemText, normaliser: Normaliser) -> files.ReleasedItem:
    machine = _text(text.silver_question, text.silver_answer)
    failed = text.silver_method == Silver.Method.FAILED
    usable = _text(*normaliser.silver(text)) if machine and not failed else None
    state = text.state
    gold = _text(text.revised_question, text.revised_answer) if state == State.GOLD else None
    return {
        "split": split,
        "question_id": text.question_id,
        "image_id": text.image_id,
        "type": text.type or None,
        "state": state,
        "source": _text(text.source_question, text.source_answer),
        "machine": machine
        and {**machine, "origin": text.silver_origin or "", "method": text.silver_method or ""},
        "normalised": usable,
        "gold": gold,
        "canonical": text.canonical if gold else usable and usable["answer"],
        "chosen_by": text.chosen_by,
    }


def _text(question: str | None, answer: str | None) -> files.Text | None:
    return None if question is None or answer is None else {"question": question, "answer": answer}
