"""Where each item of a catalogue stands, so that no request reads every revision."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from threading import Lock
from typing import Any

import numpy as np
from django.db.models import QuerySet

from annotation.catalogue import Catalogue, Mask
from annotation.catalogue.changes import Changes
from annotation.chunking import chunks
from annotation.models import Batch, Project, Revision, State
from annotation.storage.caching import ByProject
from annotation.storage.prepared import prepared
from annotation.storage.texts import revisions_in

ROWS_AT_ONCE = 20_000
CODES: dict[str, int] = {state.value: code for code, state in enumerate(State, 1)}  # 0: unrevised


class Standings:
    def __init__(self, project: Project, catalogue: Catalogue, imports: list[Any]) -> None:
        self.catalogue, self.imports = catalogue, imports
        self.version = -1  # the project's
        self._changes = Changes(project)
        self.revisions = np.zeros(len(catalogue.pks), np.int32)  # undone ones too
        self._states = np.zeros(len(catalogue.pks), np.uint8)
        everything = _rows(revisions_in(project))
        rest: list[Any] = []
        for rows in chunks(everything.iterator(), ROWS_AT_ONCE):
            rest = self._store([*rest, *rows])

    @property
    def unrevised(self) -> Mask:
        return self._states == 0

    def having(self, state: str) -> Mask:
        """By an item's newest revision that was not undone."""
        return self._states == CODES[state]

    def tally(self, pks: Iterable[int] | None = None) -> dict[str, int]:
        states = self._states if pks is None else self._states[self.catalogue.places(pks)]
        revised = states[states != 0]
        return {state: int(np.count_nonzero(revised == code)) for state, code in CODES.items()}

    def catch_up(self) -> None:
        for items in self._changes.items():
            self._store(_rows_of(items))

    def _store(self, rows: list[Any]) -> list[Any]:
        """Returns the last item's rows, since more of them may follow."""
        counts = Counter(item for item, _, _ in rows)
        latest = {item: CODES[state] for item, state, undone_by in rows if not undone_by}
        places = self.catalogue.places(counts)
        items = self.catalogue.pks[places].tolist()
        self.revisions[places] = [counts[item] for item in items]
        self._states[places] = [latest.get(item, 0) for item in items]
        return rows[-counts[rows[-1][0]] :] if rows else []


def standings_of(project: Project, catalogue: Catalogue) -> Standings:
    """As the database stands. Not for a transaction that has saved, or reads a snapshot."""
    with _locks[project.pk]:
        rows, kept = _imports(project.pk), _kept.get(project.pk)
        imports, version = [row[1:] for row in rows], rows[0][0] if rows else 0
        if kept and kept.imports == imports and _same_items(kept.catalogue, catalogue):
            kept.catalogue = catalogue
            if kept.version != version:
                kept.catch_up()
        else:
            kept = _kept[project.pk] = Standings(project, catalogue, imports)
        kept.version = version
        return kept


def _same_items(one: Catalogue, other: Catalogue) -> bool:
    return one is other or np.array_equal(one.pks, other.pks)


def _rows(revisions: QuerySet[Revision]) -> QuerySet[Any]:
    return revisions.order_by("item", "pk").values_list("item", "state", "undone_by")


@prepared
def _rows_of(items: list[int]) -> QuerySet[Any]:
    return _rows(Revision.objects.filter(item__among=items))


@prepared
def _imports(project: Project) -> QuerySet[Any]:
    published = Batch.objects.filter(project=project, origin=Batch.IMPORT, published=True)
    return published.order_by("pk").values_list("project__version", "pk", "created_at")


_kept: ByProject[Standings] = ByProject()
_locks: dict[int, Lock] = defaultdict(Lock)
