"""What a person needs in order to judge an item."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import QuerySet

from annotation.answers.normalising import Normaliser, Prefill
from annotation.corrections.offers import offers_for
from annotation.language.checks.base import Finding
from annotation.language.memory import Offer
from annotation.models import Item, Notice, Photo, Project, Revision, State, User
from annotation.review.blindness import half_judged
from annotation.review.boxes import Box, named_boxes
from annotation.risk.findings import findings_for
from annotation.storage.prepared import keys, prepared
from annotation.storage.texts import ItemText, texts_of

NO_REVISION: dict[str, Any] = dict.fromkeys(
    ("revision_id", "revision_state", "revised_question", "revised_answer", "canonical")
)


@dataclass
class Card:
    text: ItemText
    project: Project
    split: str
    photo: Photo | None
    notices: list[Notice]
    blind: bool
    versions: list[Revision]  # of an item that waits for a reviewer, or that one excluded
    normaliser: Normaliser
    prefill: Prefill | None = None
    boxes: list[Box] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    history: list[Revision] = field(default_factory=list)

    @cached_property
    def normalised(self) -> tuple[str, str]:
        return self.normaliser.silver(self.text)

    @property
    def normalised_question(self) -> str:
        return self.normalised[0]

    @property
    def normalised_answer(self) -> str:
        return self.normalised[1]


def item_cards(
    project: Project, pks: Sequence[int], viewer: User, judging: bool = False
) -> list[Card]:
    """In the order of `pks`, with the same few queries however many there are.

    An overlap item's first judgement is hidden from whoever may give the second: from
    annotators everywhere, and from reviewers when they are `judging` it.
    """
    texts = {text.pk: text for text in texts_of(pks)}
    revised = [pk for pk, text in texts.items() if text.revision_id]
    hides = revised and (judging or not viewer.is_reviewer)
    hidden = keys(_half_judged(project.pk, viewer.pk, revised)) if hides else set()
    splits = dict(project.splits.values_list("pk", "name"))
    image_ids = {text.image_id for text in texts.values()}
    photos = Photo.objects.filter(project=project, image_id__in=image_ids).order_by("pk")
    newest = {photo.image_id: photo for photo in photos}
    notices = defaultdict(list)
    if noticed := keys(_noticed(list(texts))):
        for notice in Notice.still_open().filter(item__in=noticed).order_by("pk"):
            notices[notice.item_id].append(notice)
    versions = defaultdict(list)
    if held := [pk for pk in revised if texts[pk].revision_state != State.GOLD]:
        live = Revision.objects.filter(item__in=held, undone_by=None).select_related("author")
        for revision in live.order_by("pk"):
            versions[revision.item_id].append(revision)
    normaliser = Normaliser(project, [text.source_answer or "" for text in texts.values()])
    return [
        Card(
            text._replace(**NO_REVISION) if text.pk in hidden else text,
            project,
            splits[text.split_id],
            newest.get(text.image_id),
            notices[text.pk],
            blind=text.pk in hidden,
            versions=versions[text.pk],
            normaliser=normaliser,
        )
        for text in map(texts.__getitem__, pks)
    ]


def open_item(item: Item, viewer: User) -> Card:
    """One item's card, ready to judge and with its history."""
    [card] = ready_to_judge(item.project, item_cards(item.project, [item.pk], viewer))
    if not card.blind:
        revisions = item.revisions.select_related("author", "undone_by__author")
        card.history = list(revisions.order_by("pk"))
    return card


def ready_to_judge(project: Project, cards: list[Card], judging_again: bool = False) -> list[Card]:
    """Add what only the review screen and an item's own page show."""
    shown = []
    for card in cards:
        card.prefill = card.normaliser.prefill(card.text, judging_again)
        shown.append((card.text, card.prefill.question, card.prefill.answer))
    boxes = named_boxes(project, [card.text for card in cards])
    helps = zip(boxes, findings_for(project, shown), offers_for(project, shown), strict=True)
    for card, found in zip(cards, helps, strict=True):
        card.boxes, card.findings, card.offers = found
    return cards


@prepared
def _half_judged(project: Project, viewer: User, pks: list[int]) -> QuerySet[Any]:
    return half_judged(project, viewer).filter(pk__among=pks).values_list("pk")


@prepared
def _noticed(pks: list[int]) -> QuerySet[Any]:
    return Notice.objects.filter(item__among=pks).values_list("item")
