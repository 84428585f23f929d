"""Learning from corrections: what a translator is tuned on, and how it is judged and chosen."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from annotation.administration.projects import change_settings
from annotation.durable import move_into_place
from annotation.errors import Refused
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.jobs.requirements import require_models
from annotation.measures.closeness import Closeness
from annotation.models import Job, Project, SplitRole, State
from annotation.models.tunings import Tuning
from annotation.seeds import check_seed
from annotation.storage.database import bytewise
from annotation.storage.texts import revised_items
from annotation.translating.store import answer_report
from annotation.translating.translations import (
    choose_model,
    find_tuning,
    model_name,
    order_translation,
)

FEWEST_PAIRS = 50
HELD_BACK = 0.2


class Pair(NamedTuple):
    english: str
    validated: str
    english_answer: str
    photo: str
    split: str


class Supply(NamedTuple):
    """The validated items: those that tuning may use, and why the rest are left out."""

    pairs: list[Pair]
    in_test: int
    incomplete: int

    @property
    def shortage(self) -> str:
        if len(self.pairs) < FEWEST_PAIRS:
            return (
                f"Too few pairs remain: tuning needs {FEWEST_PAIRS} validated items with English "
                f"outside the test splits, and there are {len(self.pairs)}."
            )
        if len({pair.photo for pair in self.pairs}) < 2:
            return "All the validated pairs are about one photo, so none can be held back."
        return ""


def supply(project: Project) -> Supply:
    gold = revised_items(project).filter(latest__state=State.GOLD)
    tests = gold.filter(split__role=SplitRole.TEST)
    others = gold.exclude(split__role=SplitRole.TEST).order_by(bytewise("question_id"))
    rows = others.values_list(
        "english__question", "latest__question", "english__answer", "image_id", "split__name"
    )
    pairs = [Pair._make(row) for row in rows if (row[0] or "").strip() and row[1].strip()]
    return Supply(pairs, tests.count(), len(rows) - len(pairs))


def enough_pairs(project: Project) -> list[Pair]:
    found = supply(project)
    if found.shortage:
        raise Refused(found.shortage)
    return found.pairs


def hold_back(pairs: Sequence[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    """Pairs to tune on and pairs to compare on. A photo's questions are alike, so go together."""
    sizes = Counter(pair.photo for pair in pairs)
    photos = random.Random(seed).sample(sorted(sizes), len(sizes))
    photos.remove(max(photos, key=sizes.__getitem__))  # the largest is always tuned on
    held, wanted = set(), HELD_BACK * len(pairs)
    for photo in photos:
        if wanted > 0:
            held.add(photo)
            wanted -= sizes[photo]
    return [p for p in pairs if p.photo not in held], [p for p in pairs if p.photo in held]


def order_tuning(
    project: Project, model: str | None = None, prefix: str | None = None, seed: int = 0
) -> Order:
    require_models("translate")
    check_seed(seed)
    enough_pairs(project)
    model, prefix = base_model(project, model, prefix)
    arguments = {"model": model, "prefix": prefix, "seed": seed}
    return Order(project, Job.Kind.TUNE, f"Tune {model_name(model)} on corrections", arguments)


def base_model(project: Project, model: str | None, prefix: str | None) -> tuple[str, str]:
    """Never a tuned one, which has seen some of the pairs that would be held back."""
    model, prefix = choose_model(project, model, prefix)
    tuning = find_tuning(project, model)
    return tuning.base if tuning else model, prefix


def compare(
    project: Project,
    held: Sequence[Pair],
    outputs: Mapping[str, Sequence[tuple[str, str, str, float | None]]],
) -> dict[str, Any]:
    """Scores the translations of "base" and "tuned". A failure counts as an empty question."""
    human = [pair.validated for pair in held]
    report, closeness = {}, {}
    for name, translations in outputs.items():
        questions, _, methods, _ = zip(*translations, strict=True)
        closeness[name] = Closeness(questions, human, project.language)
        report[name] = closeness[name].scores() | answer_report(Counter(methods))
    return report | {
        "bleu_gain": closeness["tuned"].bleu_gain_over(closeness["base"])._asdict(),
        "signatures": closeness["base"].signatures,
    }


def keep(context: JobContext, folder: Path, **fields: Any) -> Tuning:
    with context.committing():
        tuning = context.project.tunings.create(job=context.job, **fields)
        move_into_place(folder, tuning.folder)
    return tuning


def get_tuning(project: Project, name: str) -> Tuning:
    if not (tuning := find_tuning(project, name)):
        known = ", ".join(each.name for each in project.tunings.all()) or "none yet"
        raise Refused(f"Project {project.name} has no tuned model '{name}'. It has: {known}.")
    return tuning


def choose(tuning: Tuning) -> Order:
    """Make it the project's model, and propose its translation of what is not validated."""
    order = order_translation(tuning.project, model=tuning.name, again=True)
    change_settings(tuning.project, translation_model=tuning.name, translation_prefix=tuning.prefix)
    return order
