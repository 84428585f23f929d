"""Finding items, and gathering what a person needs to judge them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.models import Flag, Item, Photo, Project
from annotation.projects import get_split
from annotation.texts import ItemText, read_texts, with_texts

STATES = {
    "untranslated": Q(machine__pk=None, gold__pk=None),
    "silver": Q(machine__pk__isnull=False, gold__pk=None),
    "gold": Q(gold__pk__isnull=False),
    "flagged": Q(Exists(Flag.objects.filter(item=OuterRef("pk"), settled_by=None))),
}


@dataclass
class ItemCard:
    text: ItemText
    project: Project
    split: str
    photo: Photo | None
    flags: list[Flag]


def find_items(
    project: Project, split: str = "", state: str = "", search: str = ""
) -> QuerySet[Item]:
    items = with_texts(project.items.all())
    if split:
        items = items.filter(split=get_split(project, split))
    if state:
        items = items.filter(STATES[state])
    if search := search.strip():
        matches = Q(question_id=search) | Q(image_id=search)
        for part in ("english", "machine", "gold"):
            for field in ("question", "answer"):
                matches |= Q(**{f"{part}__{field}__icontains": search})
        items = items.filter(matches)
    return items.order_by("question_id")


def item_cards(project: Project, pks: Sequence[int]) -> list[ItemCard]:
    """In the order of `pks`, with the same few queries however many there are."""
    texts = {text.pk: text for text in read_texts(with_texts(Item.objects.filter(pk__in=pks)))}
    splits = dict(project.splits.values_list("pk", "name"))
    image_ids = {text.image_id for text in texts.values()}
    photos = Photo.objects.filter(project=project, image_id__in=image_ids).order_by("pk")
    newest = {photo.image_id: photo for photo in photos}
    flags = defaultdict(list)
    for flag in Flag.objects.filter(item__in=pks, settled_by=None).order_by("pk"):
        flags[flag.item_id].append(flag)
    return [
        ItemCard(text, project, splits[text.split_id], newest.get(text.image_id), flags[text.pk])
        for text in map(texts.__getitem__, pks)
    ]
