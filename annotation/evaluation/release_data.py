"""What a release's files give to training and to scoring."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from annotation.errors import Refused
from annotation.evaluation.examples import Example
from annotation.formats.feature_store import FeatureStore
from annotation.formats.release import ReleasedItem, best_text, read_items

RANDOM_ROUTES = {"import", "sample"}
PARTS: dict[str, Literal["gold", "normalised", "source"]] = {
    "gold": "gold",
    "silver": "normalised",
    "source": "source",
}


@dataclass
class Selection:
    examples: list[Example] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)  # by reason
    types: dict[str, str] = field(default_factory=dict)  # by question id, where known
    sampled: bool = True

    def notes(self) -> list[str]:
        notes = [f"Left out {count:,} {reason}." for reason, count in self.left_out.items()]
        if not self.sampled:
            notes.append("This gold comes from no sample, so the score estimates nothing.")
        return notes


def training_examples(
    folder: Path, splits: list[str], features: FeatureStore, english: bool
) -> Selection:
    """Each item's best question, with its canonical label; or its English."""
    chosen = Selection()
    for item in read_items(folder, splits):
        text = learnt_text(item, english)
        if item["state"] == "excluded":
            chosen.left_out[f"of {item['split']} that a reviewer excluded"] += 1
        elif not text:
            lacking = "English" if english else "translation"
            chosen.left_out[f"of {item['split']} with no {lacking}"] += 1
        elif item["image_id"] not in features:
            chosen.left_out[f"of {item['split']} whose photo has no region features"] += 1
        else:
            chosen.examples.append(Example(item["question_id"], item["image_id"], *text))
    if not chosen.examples:
        cause = " ".join(chosen.notes())
        raise Refused(f"No item of {', '.join(splits)} can be used for training. {cause}".strip())
    return chosen


def learnt_text(item: ReleasedItem, english: bool) -> tuple[str, str] | None:
    """The question and the label that training takes from an item, if any."""
    text, label = item["source"] if english else best_text(item), _label(item, english)
    if text and label and text["question"].strip() and label.strip():
        return None if item["state"] == "excluded" else (text["question"], label)
    return None


def references(
    folder: Path, split: str, against: str, items: str, sampled_only: bool = True
) -> Selection:
    """The items that have the text `items`, with the answers of the text `against`.

    Gold items keep their gold question against silver, so that only the answers differ.
    """
    chosen = Selection(sampled=sampled_only)
    for item in read_items(folder, [split]):
        choosing, text = item[PARTS[items]], item[PARTS[against]]
        if item["state"] == "excluded":
            chosen.left_out["that a reviewer excluded"] += 1
        elif items == "gold" and item["state"] in ("disputed", "flagged"):
            chosen.left_out["that wait for a reviewer"] += 1
        elif not (choosing and text):
            chosen.left_out[f"with no {against if choosing else items} text"] += 1
        elif items == "gold" and sampled_only and item["chosen_by"] not in RANDOM_ROUTES:
            chosen.left_out["that were validated outside any sample"] += 1
        else:
            question = (choosing if (items, against) == ("gold", "silver") else text)["question"]
            ids = (item["question_id"], item["image_id"])
            chosen.examples.append(Example(*ids, question, text["answer"]))
            if item["type"]:
                chosen.types[item["question_id"]] = item["type"]
    return chosen


def answer_counts(folder: Path, splits: Iterable[str], english: bool) -> Counter[str]:
    kept = (item for item in read_items(folder, splits) if item["state"] != "excluded")
    return Counter(filter(None, (_label(item, english) for item in kept)))


def _label(item: ReleasedItem, english: bool) -> str | None:
    return (item["source"] or {"answer": None})["answer"] if english else item["canonical"]
