"""What tuning gains: t5-small on xGQA's German questions, divided by photo."""

import json
import tempfile
from pathlib import Path
from typing import Any

from annotation.measures.closeness import Closeness
from tests import needs
from tests.installation import installed

MODEL, PREFIX = "google-t5/t5-small", "translate English to German: "


def measure() -> dict[str, float]:
    english, german = (needs.real_json(f"xgqa/{language}.json.gz") for language in ("en", "de"))
    unseen = set(sorted({record["imageId"] for record in english.values()})[::4])
    test = [key for key, record in english.items() if record["imageId"] in unseen]
    train = [key for key, record in english.items() if record["imageId"] not in unseen]
    with tempfile.TemporaryDirectory() as name, installed(Path(name) / "home") as vaglio:
        folder = Path(name)

        def part(records: dict[str, Any], keys: list[str], name: str) -> Path:
            (folder / name).write_text(json.dumps({key: records[key] for key in keys}))
            return folder / name

        def test_questions() -> Closeness:
            vaglio("export", "de", "--out", folder / "out")
            records = json.loads((folder / "out/test.json").read_bytes())
            made = {record["question_id"]: record["sent"] for record in records}
            human = [german[key]["question"] for key in test]
            return Closeness([made.get(key, "") for key in test], human, "de")

        # The project never holds the German of the test questions.
        into = ("import", "de", "--language", "de", "--split")
        vaglio(*into, "test", "--source", part(english, test, "test.json"))
        vaglio(*into, "train", "--source", part(english, train, "train.json"))
        vaglio(*into, "train", "--gold", part(german, train, "gold.json"))
        vaglio("project", "de", "--model", needs.hub_model(MODEL), "--prefix", PREFIX)
        jobs = {"base": vaglio("translate", "de", "--split", "test")}
        scored = {"base": test_questions()}
        tuning = vaglio("tune", "de")
        jobs["tuned"] = vaglio("choose", "de", tuning["model"])
        vaglio("proposal", "de", "--adopt")
        scored["tuned"] = test_questions()

    gain = scored["tuned"].bleu_gain_over(scored["base"])
    figures = {
        "tuned_on": tuning["pairs"],
        "held_back": tuning["base"]["items"],
        "test_items": len(test),
        **{f"test_bleu_gain_{part}": value for part, value in gain._asdict().items()},
    }
    for side, job in jobs.items():
        scores = scored[side].scores()
        figures[f"{side}_held_back_bleu"] = tuning[side]["bleu"]["value"]
        figures |= {f"{side}_test_{n}": scores[n]["value"] for n in ("bleu", "chrf", "unchanged")}
        figures[f"{side}_test_in_context"] = job["in_context"] / job["open_answers"]
    return figures
