"""Finding items."""

from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.blindness import half_judged
from annotation.language.folding import fold
from annotation.models import (
    FlagReason,
    Notice,
    Project,
    Revision,
    SampleItem,
    Silver,
    Source,
    State,
    User,
)
from annotation.projects import get_split
from annotation.risk.findings import with_hit
from annotation.texts import has_silver, live_revisions, with_texts

DISAGREES = "disagrees"
FLAGS = {
    "any": "Anything for a reviewer",
    **dict(FlagReason.choices),
    **dict(Notice.Reason.choices),
    DISAGREES: "The gold answer does not agree",
}
TEXT_PARTS = ("english", "machine", "latest")
UNRESOLVED = [State.DISPUTED, State.FLAGGED]


def find_items(
    project: Project,
    viewer: User | None = None,
    search: str = "",
    split: str = "",
    state: str = "",
    answer: str = "",
    type: str = "",
    person: str = "",
    flag: str = "",
    check: str = "",
    sample: int | None = None,
) -> QuerySet[Any]:
    items = with_texts(project.items.all())
    by_id = project.items.filter(Q(question_id=search) | Q(image_id=search))
    is_id = bool(search) and by_id.exists()
    tells = state or answer or flag or check or (search and not is_id)
    if tells and viewer and not viewer.is_reviewer:
        # Whether such an item is found would give its first judgement away.
        items = items.exclude(pk__in=half_judged(project, viewer))
    if split:
        items = items.filter(split=get_split(project, split))
    if state:
        items = _in_state(items, state)
    if type:
        items = items.filter(official__type=type)
    if person:
        items = items.filter(pk__in=_revised(author__username=person))
    if sample:
        items = items.filter(pk__in=SampleItem.objects.filter(sample=sample).values("item"))
    if flag:
        items = _with_flag(items, flag)
    if check:
        items = with_hit(items, project, check)
    if answer:
        # The answer is the last line of the search text.
        items = _with_text(items, "endswith", [f"\n{fold(answer)}"])
    if is_id:
        items = items.filter(pk__in=by_id)
    elif search:
        items = _with_text(items, "contains", fold(search).split())
    return items.order_by("question_id")


def _in_state(items: QuerySet[Any], state: str) -> QuerySet[Any]:
    if state in (State.UNTRANSLATED, State.SILVER):
        translated = has_silver()
        return items.filter(
            ~Exists(live_revisions()), translated if state == State.SILVER else ~translated
        )
    return items.filter(latest__state=state, pk__in=_revised(state=state))


def _with_text(items: QuerySet[Any], lookup: str, words: list[str]) -> QuerySet[Any]:
    """Each word must be in the item's English, its current silver or its latest revision."""
    for word in words:
        in_part = [Q(**{f"{part}__search_text__{lookup}": word}) for part in TEXT_PARTS]
        items = items.filter(reduce(or_, in_part))
    # Scanning the three tables for one word is far quicker than joining them for every item.
    longest = {f"search_text__{lookup}": max(words, key=len, default="")}
    first, *others = (
        m.objects.filter(**longest).values("item") for m in (Source, Silver, Revision)
    )
    return items.filter(pk__in=first.union(*others, all=True))


def _revised(**conditions: object) -> QuerySet[Any]:
    return Revision.objects.filter(undone_by=None, **conditions).values("item")


def _with_flag(items: QuerySet[Any], flag: str) -> QuerySet[Any]:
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
