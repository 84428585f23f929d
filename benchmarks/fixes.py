"""Offers, in a replay of the gold set in its order. docs/fixes.md defines the figures."""

import random
from collections import Counter

from annotation.language.alignment import Alignment
from annotation.language.changes import placed_edits
from annotation.language.checks.checker import Checker
from annotation.language.fixes import FIELDS
from annotation.language.memory import Memory, Shown
from annotation.language.phrases import tokens
from tests import needs

Texts = tuple[str, str]


def measure() -> dict[str, float]:
    english, silver, gold = map(_texts, ("en/testdev", "it/testdev", "it/testdev_gold"))
    pairs = [(english[name][0], silver[name][0]) for name in english]
    random.Random(0).shuffle(pairs)
    memory = Memory(Alignment(pairs), Checker("it", "", ""))
    count: Counter[str] = Counter()
    typed: set[object] = set()
    for item, name in enumerate(gold):
        shown = Shown(item, True, *english[name], *silver[name])
        offers = {offer.field: offer.text for offer in memory.offers(shown)}
        for field, machine, validated in zip(FIELDS, silver[name], gold[name], strict=True):
            made = _edits(field, machine, validated)
            offered = _edits(field, machine, offers.get(field, machine))
            wordings = [(field, *tokens(machine)[start:stop], new) for start, stop, new in made]
            count.update(edits=len(made), offered=len(offered), right=len(made & offered))
            count.update(repeated=sum(each in typed for each in wordings))
            typed.update(wordings)
        taken = tuple(offers.get(*each) for each in zip(FIELDS, silver[name], strict=True))
        count.update(
            corrected=gold[name] != silver[name],
            with_offer=bool(offers),
            exact=bool(offers) and taken == gold[name],
            to_correct=bool(offers) and gold[name] != silver[name],
        )
        memory.learn(shown, *gold[name])
    return {
        "edits": count["edits"],
        "edits_repeated_share": count["repeated"] / count["edits"],
        "edits_offered": count["offered"],
        "edits_on_offer_share": count["right"] / count["edits"],
        "edits_right_share": count["right"] / count["offered"],
        "items_corrected": count["corrected"],
        "items_with_offer": count["with_offer"],
        "items_on_offer_share": count["exact"] / count["corrected"],
        "items_right_share": count["exact"] / count["with_offer"],
        "items_needing_change_share": count["to_correct"] / count["with_offer"],
    }


def _texts(name: str) -> dict[str, Texts]:
    records = needs.real_json(f"{name}.json.gz")
    return {each["question_id"]: (each["sent"], next(iter(each["label"]))) for each in records}


def _edits(field: str, before: str, after: str) -> set[tuple[int, int, tuple[str, ...]]]:
    """A changed answer is one edit."""
    if before == after:
        return set()
    return placed_edits(before, after) if field == "question" else {(0, len(before), (after,))}
