"""Files of GQA's full size, made from the real pairs of English and Italian questions."""

import random
from pathlib import Path

from annotation.formats.gqa import lxmert_record
from annotation.formats.release import JsonList
from tests import needs

SPLITS = {"train": (943_000, 69_368), "valid": (132_062, 10_234), "testdev": (12_578, 398)}
DISTINCT = 0.7
Text = tuple[str, str]
Files = dict[str, tuple[Path, Path]]


def real_pairs() -> list[tuple[Text, Text]]:
    english, italian = (
        {
            record["question_id"]: (record["sent"], *record["label"])
            for name in names
            for record in needs.real_json(f"{name}.json.gz")
        }
        for names in (["en/testdev", "en/valid_part"], ["it/testdev", "it/valid"])
    )
    return [(english[key], italian[key]) for key in sorted(english.keys() & italian.keys())]


def write_files(folder: Path, share: float, seed: int = 0) -> Files:
    """Each split's English and Italian file, in different orders."""
    folder.mkdir()
    generator, pairs = random.Random(seed), real_pairs()
    ids = iter(
        generator.sample(
            range(seed * 10**8, (seed + 1) * 10**8), sum(items for items, _ in SPLITS.values())
        )
    )
    files = {}
    for split, (items, photos) in SPLITS.items():
        image_ids = [str(next_id) for next_id in generator.sample(range(10**7), photos)]
        image_ids = image_ids[: max(1, round(photos * share))]
        rows = [
            (
                f"{next(ids):08}",
                generator.choice(image_ids),
                f" {number}?" if generator.random() < DISTINCT else "?",
                generator.choice(pairs),
            )
            for number in range(round(items * share))
        ]
        files[split] = (folder / f"{split}.en.json", folder / f"{split}.it.json")
        for side, path in enumerate(files[split]):
            generator.shuffle(rows)
            with JsonList(path) as records:
                for question_id, image_id, ending, pair in rows:
                    question, answer = pair[side]
                    question = question.rstrip("?") + ending
                    records.append(lxmert_record(question_id, image_id, question, answer))
    return files
