"""What goes into each file of a release."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from annotation.answers.normalising import Normaliser
from annotation.data_card import facts
from annotation.data_card.card import CARD, data_card
from annotation.formats import release as files
from annotation.models import (
    FeatureSet,
    Project,
)
from annotation.progress import Progress
from annotation.publishing.details import write_details
from annotation.publishing.items import ItemWriter
from annotation.publishing.pseudonyms import Pseudonyms

JUDGEMENTS = "judgements.jsonl"


class ReleaseWriter:
    def __init__(self, project: Project, folder: Path, progress: Progress) -> None:
        self.project = project
        self.folder = folder
        self.progress = progress
        self.normaliser = Normaliser(project)
        self.pseudonyms = Pseudonyms(project)
        self.items = ItemWriter(folder, self.normaliser, progress)

    def write(self, feature_sets: list[FeatureSet]) -> dict[str, Any]:
        self.folder.mkdir()
        self.progress.stage("Writing the release", self.project.items.count())
        splits = sorted(self.project.splits.all(), key=lambda split: split.name)
        with (self.folder / files.ITEMS).open("wb") as lines:
            counts = {split.name: self.items.write_split(split, lines) for split in splits}
        write_details(self.project, self.folder, self.progress)
        for split in counts.values():
            reasons = split["exclusions"].items()
            split["exclusions"] = {item: self.pseudonyms.disguise(why) for item, why in reasons}
        labels = sorted(label for label in self.items.labels if label.strip())
        files.write_json(self.folder / "trainval_label2ans.json", labels)
        files.write_json(
            self.folder / "trainval_ans2label.json",
            {label: index for index, label in enumerate(labels)},
        )
        self.progress.stage("Writing the data card")
        manifest = {
            "vaglio_version": version("vaglio"),
            "language": self.project.language,
            "direction": self.project.direction,
            "synthetic": self.project.synthetic,
            "splits": counts,
            "answers": len(labels),
            "translation_models": dict(sorted(self.items.origins.items())),
            "rule_version": self.normaliser.version,
            "answer_rules": len(self.normaliser.rules),
            "fix_rules": self.normaliser.improver.describe(),
            "samples": [
                {"split": split.name, **sample}
                for split in splits
                for sample in split.samples.values("size", "seed", "overlap")
            ],
            "features": [{"sha256": each.sha256, "photos": each.photos} for each in feature_sets],
            "gold_origins": facts.gold_origins(self.project),
            "quality": facts.quality_scores(self.project),
            "agreement": facts.agreement(self.project),
            "annotators": self.pseudonyms.write_judgements(self.folder / JUDGEMENTS),
            "licence": self.project.licence,
            "credit": self.project.credit,
        }
        (self.folder / CARD).write_bytes(data_card(manifest).encode())
        manifest["files"] = files.describe_files(self.folder)
        files.write_json(self.folder / files.MANIFEST, manifest)
        return manifest
