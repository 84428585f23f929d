"""Seeded samples that keep a split's balance."""

import random
from typing import Any

from django.db.models import QuerySet
from numpy.random import RandomState

from annotation.catalogue import Catalogue, Keys, Mask, catalogue_of
from annotation.errors import Refused
from annotation.models import Item, Revision, Sample, SampleItem, Split, State
from annotation.samples.systematic import Facets, balance, ranks, systematic_sample
from annotation.seeds import check_seed
from annotation.storage.database import bytewise, locked, mark_changed
from annotation.storage.texts import latest_revisions, texts_of

DEFAULT_SIZE = 3000
DEFAULT_OVERLAP = 0.1
MAX_SIZE = 100_000


def draw_sample(
    split: Split, size: int | None = None, seed: int = 0, overlap: float = DEFAULT_OVERLAP
) -> Sample:
    """Asking for the same sample again opens the existing one."""
    catalogue = catalogue_of(split.project)
    units = _units(catalogue, split)
    size = min(DEFAULT_SIZE, len(units)) if size is None else size
    if not 1 <= size <= min(len(units), MAX_SIZE):
        raise Refused(
            f"A sample of {split.name} can have 1 to {min(len(units), MAX_SIZE):,} items, "
            f"not {size:,}."
        )
    if not 0 <= overlap <= 1:
        raise Refused("The overlap is a share from 0 to 1, such as 0.1.")
    check_seed(seed)
    generator, facets = RandomState(seed), _facets(catalogue, units)
    chosen = systematic_sample(facets, size, generator)
    pks = catalogue.pks[units[chosen]].tolist()
    twice = set(generator.permutation(pks)[: round(overlap * size)].tolist())
    settings = {"size": size, "seed": seed, "overlap": overlap}
    report = balance(facets, chosen)
    with locked(split.project):
        if not Item.objects.filter(pk=max(pks)).exists():  # only the newest can be undone
            raise Refused("An import was undone meanwhile. Draw the sample again.")
        for same in split.samples.filter(**settings):
            if set(same.members.filter(replaces=None).values_list("item", flat=True)) == set(pks):
                return set_open(same, True)
        # An item that is validated already counts as done.
        judged = Revision.objects.filter(item__among=list(twice), undone_by=None)
        twice -= set(judged.values_list("item", flat=True))
        sample = split.samples.create(**settings, balance=report)
        SampleItem.objects.bulk_create(
            [SampleItem(sample=sample, item_id=pk, overlap=pk in twice) for pk in pks], 2000
        )
        mark_changed(split.project)
    return sample


def population(split: Split) -> int:
    """How many items a sample of the split is drawn from."""
    return int(_eligible(catalogue_of(split.project), split).sum())


def set_open(sample: Sample, is_open: bool) -> Sample:
    sample.is_open = is_open
    sample.save(update_fields=["is_open"])
    return sample


def sample_question_ids(sample: Sample) -> list[str]:
    """With replacements, and without what they replace."""
    items = Item.objects.filter(memberships__sample=sample).exclude(pk__in=_excluded())
    return list(items.order_by(bytewise("question_id")).values_list("question_id", flat=True))


def replace_excluded(item: Item) -> None:
    """In each of its samples, draw another item: one with the same answer, if there is any."""
    catalogue, [text] = catalogue_of(item.project), texts_of([item.pk])
    same_answer = catalogue.where(lambda kind: kind.english == text.source_answer)
    for member in item.memberships.filter(replacement=None).select_related("sample"):
        spare = _eligible(catalogue, item.split)
        spare &= ~catalogue.among(member.sample.members.values_list("item", flat=True))
        alike = spare & same_answer
        if len(candidates := catalogue.pks[alike if alike.any() else spare]):
            pk = random.Random(f"{member.sample.seed} {item.question_id}").choice(candidates)
            member.sample.members.create(item_id=int(pk), overlap=member.overlap, replaces=member)


def _excluded() -> QuerySet[Any]:
    return latest_revisions().filter(state=State.EXCLUDED).values_list("item", flat=True)


def _eligible(catalogue: Catalogue, split: Split) -> Mask:
    return catalogue.of_split(split.pk) & ~catalogue.among(_excluded())


def _units(catalogue: Catalogue, split: Split) -> Keys:
    """Places in the catalogue, by id, so that the draw does not depend on the order of import."""
    pks = split.items.order_by(bytewise("question_id")).values_list("pk", flat=True)
    places = catalogue.places(pks.iterator(10_000))
    return places[_eligible(catalogue, split)[places]]


def _facets(catalogue: Catalogue, places: Keys) -> Facets:
    answers = (
        ranks([getattr(kind, field) for kind in catalogue.census])[catalogue.kind[places]]
        for field in ("english", "machine", "type")
    )
    image_ids, photo = catalogue.photos
    return Facets._make([*answers, ranks(list(image_ids))[photo[places]]])
