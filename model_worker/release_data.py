"""What a release's files give to training and to scoring."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from annotation.errors import Refused
from annotation.formats.feature_store import FeatureStore
from annotation.formats.release import read_items
from model_worker.examples import Example

RANDOM_ROUTES = {"import", "sample"}
PARTS: dict[str, Literal["gold", "normalised", "source"]] = {
    "gold": "gold",
    "silver": "normalised",
    "source": "source",
}


class Selection(NamedTuple):
    examples: list[Example]
    left_out: Counter[str]  # by reason
    sampled: bool = True

    def notes(self) -> list[str]:
        notes = [f"Left out {count:,} {reason}." for reason, count in self.left_out.items()]
        if not self.sampled:
            notes.append("This gold comes from no sample, so the score estimates nothing.")
        return notes


def training_examples(folder: Path, splits: list[str], features: FeatureStore) -> Selection:
    """Each item's best question, with its canonical label."""
    chosen = Selection([], Counter())
    for item in read_items(folder, splits):
        text, label = item["gold"] or item["normalised"], item["canonical"]
        if item["state"] == "excluded":
            chosen.left_out[f"of {item['split']} that a reviewer excluded"] += 1
        elif not (text and label and text["question"].strip() and label.strip()):
            chosen.left_out[f"of {item['split']} with no translation"] += 1
        elif item["image_id"] not in features:
            chosen.left_out[f"of {item['split']} whose photo has no region features"] += 1
        else:
            example = Example(item["question_id"], item["image_id"], text["question"], label)
            chosen.examples.append(example)
    if not chosen.examples:
        cause = " ".join(chosen.notes())
        raise Refused(f"No item of {', '.join(splits)} can be used for training. {cause}".strip())
    return chosen


def references(folder: Path, split: str, against: str, sampled_only: bool = True) -> Selection:
    chosen = Selection([], Counter(), sampled_only)
    for item in read_items(folder, [split]):
        if item["state"] == "excluded":
            chosen.left_out["that a reviewer excluded"] += 1
        elif against == "gold" and item["state"] in ("disputed", "flagged"):
            chosen.left_out["that wait for a reviewer"] += 1
        elif not (text := item[PARTS[against]]):
            chosen.left_out[f"with no {against} text"] += 1
        elif against == "gold" and sampled_only and item["chosen_by"] not in RANDOM_ROUTES:
            chosen.left_out["that were validated outside any sample"] += 1
        else:
            ids = (item["question_id"], item["image_id"])
            chosen.examples.append(Example(*ids, text["question"], text["answer"]))
    return chosen


def answer_counts(folder: Path, splits: Iterable[str], english: bool) -> Counter[str]:
    answers = (
        (item["source"] or {"answer": None})["answer"] if english else item["canonical"]
        for item in read_items(folder, splits)
        if item["state"] != "excluded"
    )
    return Counter(filter(None, answers))
