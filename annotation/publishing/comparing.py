"""Two releases, item by item. Releases never change, so where they differ is found only once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from django.conf import settings

from annotation.durable import replacing
from annotation.errors import Refused
from annotation.formats.release import ITEMS
from annotation.formats.release_changes import BITS, ROW, Change, read_changes, write_index
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.models import Job, Project, Release
from annotation.progress import Progress
from annotation.publishing.releases import get_release

AT_ONCE_BYTES = 16 * 1024**2  # of both releases' items: test-dev, but not more, needs no job


@dataclass(frozen=True)
class Comparison:
    old: Release
    new: Release

    @cached_property
    def splits(self) -> list[str]:
        return sorted({*self.old.manifest["splits"], *self.new.manifest["splits"]})

    @property
    def needs_job(self) -> bool:
        size = sum(each.manifest["files"][ITEMS]["bytes"] for each in (self.old, self.new))
        return size > AT_ONCE_BYTES and not self._index.exists()

    @property
    def job(self) -> Job | None:
        jobs = self.new.project.jobs.filter(kind=Job.Kind.COMPARE)
        return jobs.filter(arguments__old=self.old.pk, arguments__new=self.new.pk).first()

    def order(self) -> Order:
        title = f"Compare releases {self.old.pk} and {self.new.pk}"
        arguments = {"old": self.old.pk, "new": self.new.pk}
        return Order(self.new.project, Job.Kind.COMPARE, title, arguments)

    def build(self, progress: Progress) -> None:
        if self._index.exists():
            return
        self._index.parent.mkdir(parents=True, exist_ok=True)
        with replacing(self._index) as unfinished, unfinished.open("wb") as index:
            write_index(*self._items, self.splits, index, progress)

    def summary(self) -> dict[str, Any]:
        """An item counts once in `changed`, and once under each way in which it changed."""
        splits = {}
        for name in self.splits:
            kinds = self.rows(name)["kinds"]
            roles = [
                release.manifest["splits"].get(name, {}).get("role")
                for release in (self.old, self.new)
            ]
            splits[name] = {
                "roles": roles,
                "changed": len(kinds),
                "kinds": {kind: int(np.count_nonzero(kinds & bit)) for kind, bit in BITS.items()},
            }
        changed = len(self._rows)
        return {"old": self.old.pk, "new": self.new.pk, "changed": changed, "splits": splits}

    def rows(self, split: str | None = None, kind: str | None = None) -> np.ndarray:
        """The index's rows, for `changes` to read."""
        rows = self._rows
        if split:
            if split not in self.splits:
                raise Refused(f"Neither release has a split '{split}'.")
            number = self.splits.index(split)
            rows = rows[slice(*np.searchsorted(rows["split"], [number, number + 1]))]
        return rows[rows["kinds"] & BITS[kind] > 0] if kind else rows

    def changes(self, rows: np.ndarray) -> Iterator[Change]:
        return read_changes(*self._items, rows)

    def json_lines(self, rows: np.ndarray) -> Iterator[bytes]:
        lines = (orjson.dumps(change._asdict()) + b"\n" for change in self.changes(rows))
        return iter(lambda: b"".join(islice(lines, 500)), b"")

    @cached_property
    def _rows(self) -> np.ndarray:
        if self.needs_job:
            raise Refused("These releases are large, so a job must compare them first.")
        self.build(Progress())
        return np.fromfile(self._index, ROW)

    @property
    def _index(self) -> Path:
        return comparisons_folder(self.new.project_id) / f"{self.old.pk}-{self.new.pk}"

    @property
    def _items(self) -> tuple[Path, Path]:
        return self.old.folder / ITEMS, self.new.folder / ITEMS


def comparisons_folder(project_id: int) -> Path:
    return settings.HOME / "comparisons" / str(project_id)


def get_comparison(project: Project, old: int, new: int) -> Comparison:
    if old == new:
        raise Refused("Choose two different releases.")
    return Comparison(get_release(project, old), get_release(project, new))


def run_comparison(context: JobContext, old: int, new: int) -> dict[str, Any]:
    comparison = get_comparison(context.project, old, new)
    comparison.build(context)
    return comparison.summary()
