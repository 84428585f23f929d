"""Finding items."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotation.language.folding import fold
from annotation.models import FlagReason, Notice, Project, Revision, SampleItem, State
from annotation.projects import get_split
from annotation.texts import in_state, with_texts

FLAGS = {
    "any": "Anything for a reviewer",
    **dict(FlagReason.choices),
    **dict(Notice.Reason.choices),
}
UNRESOLVED = [State.DISPUTED, State.FLAGGED]


def find_items(
    project: Project,
    search: str = "",
    split: str = "",
    state: str = "",
    answer: str = "",
    type: str = "",
    person: str = "",
    flag: str = "",
    sample: int | None = None,
) -> QuerySet[Any]:
    items = with_texts(project.items.all())
    if split:
        items = items.filter(split=get_split(project, split))
    if state:
        items = items.filter(in_state(state))
    if type:
        items = items.filter(official__type=type)
    if person:
        items = items.filter(pk__in=_revised(author__username=person))
    if sample:
        items = items.filter(pk__in=SampleItem.objects.filter(sample=sample).values("item"))
    if flag:
        items = _with_flag(items, flag)
    if answer:
        # The answer is the last line of the search text.
        items = items.filter(_in_any_text("endswith", f"\n{fold(answer)}"))
    if search:
        words = Q(*(_in_any_text("contains", word) for word in fold(search).split()))
        items = items.filter(words | Q(question_id=search) | Q(image_id=search))
    return items.order_by("question_id")


def _in_any_text(lookup: str, text: str) -> Q:
    parts = ("english", "machine", "latest")
    return Q(*((f"{part}__search_text__{lookup}", text) for part in parts), _connector=Q.OR)


def _revised(**conditions: object) -> QuerySet[Any]:
    return Revision.objects.filter(undone_by=None, **conditions).values("item")


def _with_flag(items: QuerySet[Any], flag: str) -> QuerySet[Any]:
    notices = Notice.objects.filter(Notice.OPEN)
    if flag in Notice.Reason.values:
        return items.filter(pk__in=notices.filter(reason=flag).values("item"))
    unresolved = Q(latest__state__in=UNRESOLVED)
    if flag in FlagReason.values:
        return items.filter(unresolved, pk__in=_revised(reason=flag))
    # The candidates only narrow the search to the few items that can match.
    candidates = _revised(state__in=UNRESOLVED).union(notices.values("item"))
    return items.filter(unresolved | Exists(notices.filter(item=OuterRef("pk"))), pk__in=candidates)
