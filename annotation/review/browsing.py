"""Finding items."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.administration.projects import get_split
from annotation.catalogue import Catalogue, Keys, Mask, catalogue_of
from annotation.catalogue.standings import standings_of
from annotation.language.folding import fold
from annotation.models import (
    FlagReason,
    Item,
    Notice,
    Project,
    Revision,
    SampleItem,
    State,
    User,
)
from annotation.review.blindness import half_judged
from annotation.risk.findings import hit_items
from annotation.storage.texts import latest_revisions, with_texts

DISAGREES = "disagrees"
FLAGS = {
    "any": "Anything for a reviewer",
    **dict(FlagReason.choices),
    **dict(Notice.Reason.choices),
    DISAGREES: "The gold answer does not agree",
}
UNRESOLVED = [State.DISPUTED, State.FLAGGED]


def find_items(project: Project, viewer: User | None = None, **filters: Any) -> Keys:
    """Import by import, and by id within each."""
    catalogue = catalogue_of(project)
    return catalogue.pks[matching(catalogue, project, viewer, **filters)]


def matching(
    catalogue: Catalogue,
    project: Project,
    viewer: User | None,
    search: str = "",
    split: str = "",
    state: str = "",
    answer: str = "",
    type: str = "",
    person: str = "",
    flag: str = "",
    check: str = "",
    sample: int | None = None,
) -> Mask:
    def among(rows: QuerySet[Any], column: str = "item") -> Mask:
        return catalogue.among(rows.values_list(column, flat=True))

    found = catalogue.where(lambda kind: kind.type == type) if type else catalogue.everything()
    is_id = False
    if search:
        by_id = among(project.items.filter(question_id=search), "pk") | catalogue.about(search)
        if is_id := bool(by_id.any()):
            found &= by_id
    words = [] if is_id else dict.fromkeys(fold(search).split())
    if (state or answer or flag or check or words) and viewer and not viewer.is_reviewer:
        # Whether such an item is found would give its first judgement away.
        found &= ~among(half_judged(project, viewer), "pk")
    if split:
        found &= catalogue.of_split(get_split(project, split).pk)
    if state in (State.UNTRANSLATED, State.SILVER):
        found &= catalogue.with_silver == (state == State.SILVER)
        found &= standings_of(project, catalogue).unrevised
    elif state:
        found &= standings_of(project, catalogue).having(state)
    if person:
        found &= among(_revised(author__username=person))
    if sample:
        found &= among(SampleItem.objects.filter(sample=sample))
    if flag:
        found &= among(flagged_items(project, flag), "pk")
    if check:
        found &= catalogue.among(hit_items(project, check))
    if wanted := fold(answer):
        # The answer is the last line of a revision's search text.
        revised = among(latest_revisions().filter(search_text__endswith=f"\n{wanted}"))
        found &= revised | catalogue.where(
            lambda kind: wanted in (fold(kind.english or ""), fold(kind.machine or ""))
        )
    for word, with_word in zip(words, catalogue.with_words(words), strict=True):
        found &= with_word | among(latest_revisions().filter(search_text__contains=word))
        if not found.any():
            break
    return found


def _revised(**conditions: object) -> QuerySet[Any]:
    return Revision.objects.filter(undone_by=None, **conditions).values("item")


def flagged_items(project: Project, flag: str = "any") -> QuerySet[Any]:
    # Named through its batch, the project does not tempt the database to scan all its items.
    items = with_texts(Item.objects.filter(batch__project=project))
    if flag == DISAGREES:
        disagreeing = items.filter(pk__in=_revised(disagrees=True))
        return disagreeing.filter(latest__disagrees=True, latest__state=State.GOLD)
    notices = Notice.still_open()
    if flag in Notice.Reason.values:
        return items.filter(pk__in=notices.filter(reason=flag).values("item"))
    unresolved = Q(latest__state__in=UNRESOLVED)
    if flag in FlagReason.values:
        return items.filter(unresolved, pk__in=_revised(reason=flag))
    # The candidates only narrow the search to the few items that can match.
    candidates = _revised(state__in=UNRESOLVED).union(notices.values("item"))
    return items.filter(unresolved | Exists(notices.filter(item=OuterRef("pk"))), pk__in=candidates)
