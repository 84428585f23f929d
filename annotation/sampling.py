"""Seeded samples that keep a split's balance."""

import random
import sys
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from annotation.database import bytewise, locked, mark_changed
from annotation.errors import Refused
from annotation.models import Item, Revision, Sample, SampleItem, Split, State
from annotation.seeds import check_seed
from annotation.texts import with_texts

DEFAULT_SIZE = 3000
DEFAULT_OVERLAP = 0.1
MAX_SIZE = 100_000


class Unit(NamedTuple):
    pk: int
    source_answer: str
    target_answer: str
    type: str
    photo: str


def draw_sample(
    split: Split, size: int | None = None, seed: int = 0, overlap: float = DEFAULT_OVERLAP
) -> Sample:
    """Asking for the same sample again opens the existing one."""
    units = _units(split)
    size = min(DEFAULT_SIZE, len(units)) if size is None else size
    if not 1 <= size <= min(len(units), MAX_SIZE):
        raise Refused(
            f"A sample of {split.name} can have 1 to {min(len(units), MAX_SIZE):,} items, "
            f"not {size:,}."
        )
    if not 0 <= overlap <= 1:
        raise Refused("The overlap is a share from 0 to 1, such as 0.1.")
    check_seed(seed)
    generator = random.Random(seed)
    chosen = systematic_sample(units, size, generator)
    pks = [unit.pk for unit in chosen]
    twice = set(generator.sample(pks, round(overlap * size)))
    settings = {"size": size, "seed": seed, "overlap": overlap}
    report = balance(units, chosen)
    with locked(split.project):
        if not Item.objects.filter(pk=max(pks)).exists():  # only the newest can be undone
            raise Refused("An import was undone meanwhile. Draw the sample again.")
        for same in split.samples.filter(**settings):
            if set(same.members.filter(replaces=None).values_list("item", flat=True)) == set(pks):
                return set_open(same, True)
        # An item that is validated already counts as done.
        judged = Revision.objects.filter(item__split=split, undone_by=None)
        twice -= set(judged.values_list("item", flat=True))
        sample = split.samples.create(**settings, balance=report)
        SampleItem.objects.bulk_create(
            [SampleItem(sample=sample, item_id=pk, overlap=pk in twice) for pk in pks], 2000
        )
        mark_changed(split.project)
    return sample


def population(split: Split) -> int:
    """How many items a sample of the split is drawn from."""
    return _not_excluded(split.items.all()).count()


def systematic_sample(units: Sequence[Unit], size: int, generator: random.Random) -> list[Unit]:
    """Every (N / size)th unit from a random start: equal chances, and like units spread evenly."""
    photos = sorted({unit.photo for unit in units})
    generator.shuffle(photos)
    photo_rank = {photo: rank for rank, photo in enumerate(photos)}
    ordered = list(units)
    generator.shuffle(ordered)
    family = _answer_families(units)
    # Stable sorts, the weakest key first. One key of five parts would double the memory.
    ordered.sort(key=lambda unit: photo_rank[unit.photo])
    for facet in ("type", "target_answer", "source_answer"):
        ordered.sort(key=attrgetter(facet))
    ordered.sort(key=lambda unit: family[unit.source_answer])
    start = generator.randrange(len(units))
    return [ordered[(start + step * len(units)) // size] for step in range(size)]


def balance(units: Sequence[Unit], chosen: Sequence[Unit]) -> dict[str, dict[str, Any]]:
    """For each facet that the split has, how far the sample's shares are from the split's."""
    report = {}
    for facet in Unit._fields[1:]:
        whole, part = (Counter(getattr(unit, facet) for unit in each) for each in (units, chosen))
        gaps = {
            value: abs(part[value] / len(chosen) - whole[value] / len(units)) for value in whole
        }
        gaps.pop("", None)
        if gaps:
            report[f"{facet}s"] = {
                "in_split": len(gaps),
                "in_sample": len(part.keys() - {""}),
                "largest_gap_points": round(100 * max(gaps.values()), 3),
            }
    return report


def set_open(sample: Sample, is_open: bool) -> Sample:
    sample.is_open = is_open
    sample.save(update_fields=["is_open"])
    return sample


def sample_question_ids(sample: Sample) -> list[str]:
    """With replacements, and without what they replace."""
    items = _not_excluded(Item.objects.filter(memberships__sample=sample))
    return list(items.order_by(bytewise("question_id")).values_list("question_id", flat=True))


def replace_excluded(item: Item) -> None:
    """In each of its samples, draw another item: one with the same answer, if there is any."""
    answer = with_texts(Item.objects.filter(pk=item.pk)).values_list("english__answer").get()[0]
    for member in item.memberships.filter(replacement=None).select_related("sample"):
        spare = _not_excluded(item.split.items.exclude(memberships__sample=member.sample))
        ids = spare.order_by(bytewise("question_id")).values_list("pk", flat=True)
        if candidates := list(ids.filter(english__answer=answer)) or list(ids):
            pk = random.Random(f"{member.sample.seed} {item.question_id}").choice(candidates)
            member.sample.members.create(item_id=pk, overlap=member.overlap, replaces=member)


def _not_excluded(items: QuerySet[Item]) -> QuerySet[Any]:
    return with_texts(items).filter(Q(latest__pk=None) | ~Q(latest__state=State.EXCLUDED))


def _units(split: Split) -> list[Unit]:
    """In the order of their ids, so that the draw does not depend on the order of import."""
    items = _not_excluded(split.items.all()).order_by(bytewise("question_id"))
    rows = items.values_list(
        "pk", "english__answer", "machine__answer", "official__type", "image_id"
    )
    return [Unit(pk, *(sys.intern(value or "") for value in rest)) for pk, *rest in rows.iterator()]


def _answer_families(units: Sequence[Unit]) -> dict[str, str]:
    """Sorts English answers that share their usual translation next to each other."""
    pairs = Counter((unit.source_answer, unit.target_answer) for unit in units)
    return {source: target for (source, target), _ in reversed(pairs.most_common())}
