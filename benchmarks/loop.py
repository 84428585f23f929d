"""Each command of the loop, from start to exit, on real test-dev and on the demo."""

import json
import tempfile
import time
from pathlib import Path
from typing import Any

from tests import needs
from tests.installation import installed


def measure() -> dict[str, float]:
    data = needs.real_data()
    figures: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as name, installed(Path(name) / "home") as vaglio:
        folder = Path(name)

        def timed(figure: str, *arguments: object) -> dict[str, Any]:
            start = time.perf_counter()
            result = vaglio(*arguments)
            figures[f"{figure}_s"] = time.perf_counter() - start
            return result

        def score(project: str, *system: object) -> float:
            return vaglio("evaluate", project, "--split", "test", *system)["accuracy"]

        vaglio.stop(vaglio.serve("--demo", "--no-workers"))
        seeing = timed("demo_train", "train", "demo", "--train", "train")["run"]
        blind = vaglio("train", "demo", "--train", "train", "--blind")["run"]
        figures["demo_accuracy"] = score("demo", "--run", seeing)
        figures["demo_blind_accuracy"] = score("demo", "--run", blind)

        valid = data / "it/valid.json.gz"
        timed("import_valid", "import", "valid", "--split", "valid", "--target", valid)
        timed("export_valid", "export", "valid", "--out", folder / "out")

        records = needs.real_json("it/testdev.json.gz")
        unseen = set(sorted({record["img_id"] for record in records})[::5])
        for split in ("train", "test"):
            part = [each for each in records if (each["img_id"] in unseen) == (split == "test")]
            (folder / split).write_text(json.dumps(part))
            vaglio("import", "real", "--split", split, "--target", folder / split)
        features = data / "features/testdev_obj36.tsv.gz"
        timed("import_features", "import", "real", "--features", features)
        trained = timed("real_train", "train", "real", "--train", "train")
        blind = vaglio("train", "real", "--train", "train", "--blind")["run"]
        figures["real_items"] = trained["train_items"] + trained["valid_items"]
        figures["real_accuracy"] = score("real", "--run", trained["run"])
        figures["real_blind_accuracy"] = score("real", "--run", blind)
        figures["real_majority_accuracy"] = score("real", "--baseline", "majority")
    return figures
