"""Small files under the names that the manual uses, and the project that its pages suppose."""

import gzip
import json
import shlex
import shutil
from itertools import cycle, islice

from annotation.formats.gqa import lxmert_record
from tests.builders import features, photos
from tests.translation_worker.tiny_marian import EXAMPLES, shared_folder

SIZES = {"train": 300, "valid": 24, "testdev": 3000}  # enough for the paper's audit and sample
PHOTOS = {split: [f"{split}{n}" for n in range(5)] for split in SIZES}
PHOTOS["testdev"].append("n161313")
MODELS = ("Helsinki-NLP/opus-mt-en-it", "Helsinki-NLP/opus-mt-it-en")
NAMED_ITEMS = {
    "201030469": ("Is the motorcycle red?", "no", "La moto è rossa?", "no"),
    "201030470": ("Is the motorcycle new?", "no", "La moto è nuova?", "no"),
    "201030471": ("What is he holding?", "bat", "Cosa tiene?", "pipistrello"),
}
SET_UP = [
    shlex.split(line)
    for line in (
        *(
            f"import gqa --split {split} --source {split}.json --target published/{split}.json.gz"
            for split in SIZES
        ),
        "import gqa --split testdev --source named-en.json --target named-it.json",
        "import gqa --split testdev --gold published/testdev3k_validated.json.gz",
        "import gqa --images images --features obj36.tsv",
        "import other --split testdev --source named-en.json",
        "user add admin --role admin",
        "user add rita --role reviewer --project gqa",
        "train gqa --train train --valid valid",
    )
]


def write_stand_ins(folder):
    def write(name, records):
        path, content = folder / name, json.dumps(records).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)

    for split, size in SIZES.items():
        rows = zip(cycle(PHOTOS[split]), islice(cycle(EXAMPLES), size), strict=False)
        english, italian = _records({f"{split}-{n}": row for n, row in enumerate(rows)})
        write(f"{split}.json", english)
        write(f"en/{split}.json", english)
        write(f"published/{split}.json.gz", italian)
    write("published/testdev3k_validated.json.gz", italian[:60])
    named = _records({key: ("n161313", row) for key, row in NAMED_ITEMS.items()})
    write("named-en.json", named[0])
    write("named-it.json", named[1])
    write("pairs.jsonl", {"question": "Di che colore è la tazza?", "answer": "bianco"})

    every_photo = [each for split in PHOTOS.values() for each in split]
    shutil.move(photos(*every_photo), folder / "images")
    shutil.make_archive(folder / "images", "zip", folder, "images")
    shutil.move(features(*every_photo), folder / "obj36.tsv")
    shutil.move(features(*PHOTOS["train"], *PHOTOS["valid"]), folder / "vg_gqa_obj36.tsv")
    shutil.move(features(*PHOTOS["testdev"]), folder / "gqa_testdev_obj36.tsv")
    for name in MODELS:  # a folder is preferred to the hub's model of its name
        shutil.copytree(shared_folder(), folder / name)


def _records(rows):
    return [
        [lxmert_record(key, photo, *texts[part]) for key, (photo, texts) in rows.items()]
        for part in (slice(2), slice(2, 4))
    ]
