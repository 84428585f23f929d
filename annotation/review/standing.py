"""Where an item stands, given its revisions."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from annotation.models import Revision, State, Verdict


def state_after(earlier: Sequence[Revision], revision: Revision) -> str:
    """`earlier` holds the item's revisions that were not undone, oldest first."""
    if revision.verdict == Verdict.EXCLUDE:
        return State.EXCLUDED
    own_state = State.FLAGGED if revision.verdict == Verdict.FLAG else State.GOLD
    if revision.ruling or all(_same_hand(each, revision) for each in earlier):
        return own_state
    latest = earlier[-1]
    if latest.state != State.GOLD:
        return latest.state  # only a reviewer ends it
    return State.DISPUTED if own_state == State.GOLD and latest.text != revision.text else own_state


def restate(item_pks: Iterable[int]) -> None:
    """Work the states out again, after revisions were undone or brought back."""
    live = Revision.objects.filter(item__among=list(item_pks), undone_by=None)
    changed = []
    for _, group in groupby(live.order_by("item", "pk").iterator(), attrgetter("item_id")):
        revisions = list(group)
        for index, revision in enumerate(revisions):
            if (state := state_after(revisions[:index], revision)) != revision.state:
                revision.state = state
                changed.append(revision)
    Revision.objects.bulk_update(changed, ["state"], 1000)


def _same_hand(one: Revision, other: Revision) -> bool:
    return one.author_id == other.author_id and one.verdict != Verdict.EXCLUDE
