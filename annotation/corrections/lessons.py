"""What a project's validated items teach, kept in memory and brought up to date when asked for."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple
from uuid import uuid4

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from annotation.catalogue import catalogue_of
from annotation.catalogue.changes import Changes
from annotation.language.alignment import Alignment
from annotation.language.checks.checker import Checker
from annotation.language.fixes import Fix
from annotation.language.memory import Memory, Offer, Shown
from annotation.measures.counts import item_count
from annotation.models import Item, Job, Project, Split, SplitRole, State
from annotation.storage.caching import ByProject, until_next_batch
from annotation.storage.prepared import keys, prepared
from annotation.storage.texts import translated

SAMPLE_SIZE = 20_000
SECONDS_WHILE_TRANSLATING = 600
MOST_REVISIONS = 10_000  # the newest, on starting


class MachineText(NamedTuple):
    pk: int
    split_id: int
    source_question: str
    source_answer: str
    question: str
    answer: str


def machine_texts(items: QuerySet[Item]) -> Iterator[MachineText]:
    rows = translated(items).values_list(*_ENGLISH, "machine__question", "machine__answer")
    return map(MachineText._make, rows.iterator(chunk_size=2000))


def splits_for_testing(project: Project) -> set[int]:
    return keys(_test_splits(project.pk))


@prepared
def _test_splits(project: Project) -> QuerySet[Any]:
    return Split.objects.filter(project=project, role=SplitRole.TEST).values_list("pk")


class Lessons:
    """Good until the project's next import or translation."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.lock = Lock()
        self.made_at = time.monotonic()
        self.made_during = _running_translation(project)
        self.version = -1
        self.test_splits: set[int] = set()
        self.sampled_reach: dict[Fix, list[tuple[int, int]]] = {}

    @cached_property
    def stride(self) -> int:
        """The sample holds one item in so many."""
        return (item_count(self.project) - 1) // SAMPLE_SIZE + 1 or 1

    @cached_property
    def sample(self) -> list[MachineText]:
        pks = catalogue_of(self.project).pks[:: self.stride].tolist()
        texts = sorted(machine_texts(Item.objects.filter(pk__among=pks)))
        random.Random(0).shuffle(texts)
        return texts

    def offers(self, item: int, split: int, *texts: str) -> list[Offer]:
        return self.memory.offers(Shown(item, split in self.test_splits, *texts))

    def catch_up(self) -> None:
        """Read again only the items that were saved, undone or brought back since."""
        tests = splits_for_testing(self.project)
        if self.version < 0 or tests != self.test_splits:
            pairs = [(text.source_question, text.question) for text in self.sample]
            self.memory = Memory(Alignment(pairs), Checker(self.project.language, "", ""))
            self.test_splits, self._changes = tests, Changes(self.project, MOST_REVISIONS)
        for items in self._changes.items():
            self._read(items)

    def _read(self, items: list[int]) -> None:
        for item in items:
            self.memory.forget(item)
        for item, split, *texts, question, answer, canonical in _corrections(items):
            shown = Shown(item, split in self.test_splits, *texts)
            # Another form of the same label is agreement with this one question.
            label = shown.answer if canonical == shown.answer else answer
            if question.strip() and answer.strip():
                self.memory.learn(shown, question, label)


@contextmanager
def lessons_of(project: Project) -> Iterator[Lessons]:
    """Up to date, and for one thread at a time. Not for use inside a transaction."""
    # The cache would copy the lessons on every read, so it holds only a token for them.
    token = until_next_batch(project, "lessons", uuid4)
    version = Project.objects.values_list("version", flat=True).get(pk=project.pk)
    with _replacing:
        made_for, lessons = _kept.get(project.pk, (None, None))
        if not lessons or (made_for != token and not _will_do(lessons)):
            lessons = Lessons(project)
            _kept[project.pk] = token, lessons
    with lessons.lock:
        if lessons.version < version:
            lessons.catch_up()
            lessons.version = version
        yield lessons


def _will_do(lessons: Lessons) -> bool:
    """A translation stores something every few seconds, and starting afresh takes as long."""
    if not lessons.made_during or time.monotonic() - lessons.made_at > SECONDS_WHILE_TRANSLATING:
        return False
    # Only within one job: nothing is undone or deleted while it runs.
    return lessons.made_during == _running_translation(lessons.project)


def _running_translation(project: Project) -> tuple[int, int] | None:
    running = project.jobs.filter(kind=Job.Kind.TRANSLATE, state=Job.State.RUNNING)
    return running.values_list("pk", "attempt").first()


@prepared
def _corrections(items: list[int]) -> QuerySet[Any]:
    gold = translated(Item.objects.filter(pk__among=items)).filter(latest__state=State.GOLD)
    return gold.values_list(
        *_ENGLISH,
        Coalesce("latest__shown_silver__question", "machine__question"),
        Coalesce("latest__shown_silver__answer", "machine__answer"),
        *("latest__question", "latest__answer", "latest__canonical"),
    )


_ENGLISH = ("pk", "split_id", "english__question", "english__answer")
_kept: ByProject[tuple[object, Lessons]] = ByProject()
_replacing = Lock()
