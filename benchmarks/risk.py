"""How many of the real gold's corrections fall in the riskiest 30%, through `vaglio check`."""

import json
import random
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from tests import needs
from tests.installation import installed

EFFORT = 0.3
FOLDS = 5
BATCH = 50  # items judged between two scorings of the replay


def measure() -> dict[str, float]:
    data = needs.real_data()
    silver, gold = (
        {record["question_id"]: record for record in needs.real_json(f"it/{name}.json.gz")}
        for name in ("testdev", "testdev_gold")
    )
    corrected = {each for each in gold if _text(gold[each]) != _text(silver[each])}
    budget = round(EFFORT * len(gold))

    def found(ranked: list[str]) -> float:
        return len(corrected.intersection(ranked[:budget])) / len(corrected)

    with tempfile.TemporaryDirectory() as name, installed(Path(name) / "home") as vaglio:
        texts = ("--source", data / "en/testdev.json.gz", "--target", data / "it/testdev.json.gz")

        def check(project: str, judged: list[str]) -> list[dict[str, Any]]:
            """The gold items that are not yet judged, riskiest first."""
            file = Path(name) / "gold.json"
            file.write_text(json.dumps([gold[each] for each in judged]))
            vaglio(
                "import", project, "--split", "testdev", *texts, *("--gold", file) * bool(judged)
            )
            items = vaglio("check", project, "--split", "testdev")["items"]
            return [item for item in items if item["question_id"] in gold]

        shuffled = random.Random(0).sample(list(gold), len(gold))
        held_out = []
        for fold in range(FOLDS):
            held_out += check(
                f"fold{fold}", [e for n, e in enumerate(shuffled) if n % FOLDS != fold]
            )
        held_out.sort(key=lambda item: -item["risk"])

        untaught = _ids(check("replay", []))
        judged = untaught[:BATCH]
        while len(judged) < budget:
            judged += _ids(check("replay", judged))[:BATCH]

    figures = {
        "cross_validated": found(_ids(held_out)),
        "replay": found(judged),
        "without_learning": found(untaught),
        "corrections_expected": sum(item["risk"] for item in held_out),
        "corrections": len(corrected),
    }
    hits = [
        (check_id, item["question_id"])
        for item in held_out
        for check_id in {finding["check"] for finding in item["findings"]}
    ]
    right = Counter(check_id for check_id, each in hits if each in corrected)
    for check_id, count in Counter(check_id for check_id, _ in hits).most_common():
        figures |= {f"{check_id}_hits": count, f"{check_id}_precision": right[check_id] / count}
    return figures


def _text(record: dict[str, Any]) -> tuple[str, list[str]]:
    return record["sent"], list(record["label"])


def _ids(items: list[dict[str, Any]]) -> list[str]:
    return [item["question_id"] for item in items]
