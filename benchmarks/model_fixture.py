"""python -m benchmarks.model_fixture FILE: the real data that `model` needs, in one small zip."""

import gzip
import json
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from annotation.evaluation.recipes import MBERT
from annotation.formats.feature_store import write_store
from annotation.formats.region_tsv import read_regions

PHOTOS, QUESTIONS_A_PHOTO = 156, 13  # four batches on a GPU; the training split's average


def write_fixture(folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    from tests import needs

    asked = defaultdict(list)
    for record in needs.real_json("it/testdev.json.gz"):
        example = [record["question_id"], record["img_id"], record["sent"], *record["label"]]
        asked[record["img_id"]].append(example)
    photos = sorted(photo for photo in asked if len(asked[photo]) >= QUESTIONS_A_PHOTO)[:PHOTOS]
    with gzip.open(needs.real_data() / "features/testdev_obj36.tsv.gz") as lines:
        write_store(folder / "features", (e for e in read_regions(lines) if e[0] in photos))
    examples = [example for photo in photos for example in asked[photo][:QUESTIONS_A_PHOTO]]
    (folder / "examples.json").write_text(json.dumps(examples))
    shutil.copyfile(hf_hub_download(MBERT, "tokenizer.json"), folder / "tokenizer.json")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_fixture(Path(scratch))
        print(shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", scratch))
