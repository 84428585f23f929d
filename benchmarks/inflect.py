"""Italian agreement and proposed labels, on the real data. See docs/italian.md."""

import json
import time
from collections import Counter, defaultdict

from annotation.language.grammar import grammar_for
from annotation.language.italian.questions import read
from tests import needs

ITALIAN = grammar_for("it")


def measure() -> dict[str, float]:
    return speed() | agreement() | proposals()


def pairs(name: str) -> dict[str, tuple[str, str]]:
    """Each item's question and answer, by id."""
    records = needs.real_json(f"{name}.json.gz")
    return {item["question_id"]: (item["sent"], next(iter(item["label"]))) for item in records}


def speed() -> dict[str, float]:
    """Most answers are nouns, yes or no, so the slow part is also timed alone."""
    items = list(pairs("it/valid").values())
    start = time.perf_counter()
    results = [ITALIAN.agree(*item) for item in items]
    everything = time.perf_counter() - start
    adjectives = {item for item, result in zip(items, results, strict=True) if result.forms}
    read.cache_clear()
    start = time.perf_counter()
    changed = sum(
        ITALIAN.agree(question, answer).answer != answer for question, answer in adjectives
    )
    return {
        "inflections_per_s": len(items) / everything,
        "adjective_inflections_per_s": len(adjectives) / (time.perf_counter() - start),
        "valid_distinct_adjectives": len(adjectives),
        "valid_distinct_changed": changed,
    }


def agreement() -> dict[str, float]:
    lines = (needs.real_data() / "agreement/italian.jsonl").read_text("utf-8").splitlines()
    right = defaultdict(list)
    for case in map(json.loads, lines):
        kind = "must_stay" if case["answer"] in case["accepted"] else "must_change"
        answer = ITALIAN.agree(case["question"], case["answer"]).answer
        right[f"{kind}_right"].append(answer in case["accepted"])
    return {name: sum(results) / len(results) for name, results in right.items()}


def proposals() -> dict[str, float]:
    """How often the label offered for an English answer is the form that the gold set uses."""
    english, silver = pairs("en/testdev"), pairs("it/testdev")
    silver_of, gold_of = defaultdict(list), defaultdict(list)
    for question_id, (_, answer) in english.items():
        silver_of[answer].append(silver[question_id])
    for question_id, item in pairs("it/testdev_gold").items():
        gold_of[english[question_id][1]].append(item)

    right: dict[str, list[bool]] = defaultdict(list)
    for source, gold in gold_of.items():
        if source in ("yes", "no"):
            continue
        questions, answers = zip(*silver_of[source], strict=True)
        counts = Counter(answers)
        offers = {
            "proposed": ITALIAN.propose(source, counts, questions[:5]).canonical,
            "most_frequent": counts.most_common(1)[0][0],
        }
        for offer, form in offers.items():
            for measured, hits in _hits(source, form, gold).items():
                right[f"{offer}_{measured}_items"] += hits
                right[f"{offer}_{measured}_clusters"].append(2 * sum(hits) >= len(hits))
    figures = {name: sum(results) / len(results) for name, results in right.items()}
    sizes = {f"gold_{unit}": len(right[f"proposed_exact_{unit}"]) for unit in ("items", "clusters")}
    return figures | sizes


def _hits(english: str, form: str, gold: list[tuple[str, str]]) -> dict[str, list[bool]]:
    return {
        "exact": [form == answer for _, answer in gold],
        "inflected": [
            form == answer or answer in ITALIAN.agree(question, form, english).forms
            for question, answer in gold
        ],
    }
