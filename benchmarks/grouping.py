"""What batches grouped by photo do to the small model's accuracy, on unseen real photos."""

import gzip
import tempfile
from dataclasses import replace
from pathlib import Path

from annotation.evaluation.examples import Example, hold_back
from annotation.evaluation.recipes import RECIPES
from annotation.formats.feature_store import FeatureStore, write_store
from annotation.formats.region_tsv import read_regions
from annotation.progress import Progress
from model_worker.checkpoint import Checkpoint
from model_worker.hardware import best_hardware
from model_worker.inference import Answerer
from model_worker.training import Training
from tests import needs

GROUP_SIZES = (1, 4, 8, 16)


def measure() -> dict[str, float]:
    examples = [
        Example(record["question_id"], record["img_id"], record["sent"], *record["label"])
        for record in needs.real_json("it/testdev.json.gz")
    ]
    unseen = set(sorted({example.image_id for example in examples})[::5])
    test = [example for example in examples if example.image_id in unseen]
    rest = [example for example in examples if example.image_id not in unseen]
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        with gzip.open(needs.real_data() / "features/testdev_obj36.tsv.gz") as lines:
            write_store(Path(scratch, "features"), read_regions(lines))
        features = FeatureStore([Path(scratch, "features")])
        for size in GROUP_SIZES:
            recipe = replace(RECIPES["small"], group_size=size)
            training = Training(*hold_back(rest, seed=0), features, recipe)
            best = Checkpoint.load(training.run(Path(scratch, str(size)), Progress()).folder)
            answers = Answerer(best, best_hardware())(test, features)
            right = [given == each.answer for given, each in zip(answers, test, strict=True)]
            figures[f"accuracy_in_groups_of_{size}"] = sum(right) / len(right)
    return figures
