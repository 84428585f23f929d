"""The corrections that recur, and the silver items that a fix would change."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from annotation.answers.rules import live_rules
from annotation.catalogue import Catalogue, Mask, catalogue_of
from annotation.chunking import chunks
from annotation.corrections.improving import live_fix_rules, stays_in_tests
from annotation.corrections.lessons import (
    MachineText,
    lessons_of,
    machine_texts,
    splits_for_testing,
)
from annotation.language.evidence import distinct_fixes
from annotation.language.fixes import Fix, plain_english
from annotation.language.folding import fold
from annotation.language.phrases import fixed_parts
from annotation.models import Item, Photo, Project, State
from annotation.storage.caching import until_next_batch
from annotation.storage.texts import ItemText, revised_items, texts_of


class Recurring(NamedTuple):
    fix: Fix
    made: int
    seen: int
    reach: int
    estimated: bool
    tests_only: bool


class Preview(NamedTuple):
    question_id: str
    photo: int | None
    source_question: str
    source_answer: str
    silver_question: str
    silver_answer: str
    question: str
    answer: str


class Scope:
    """Which items a fix may change, as the project's judgements now stand."""

    def __init__(self, project: Project) -> None:
        self._test_splits = splits_for_testing(project)
        self._settled: set[int] = set()
        self._answered: dict[tuple[str, str], set[int]] = defaultdict(set)
        settled = revised_items(project).filter(latest__state__in=[State.GOLD, State.EXCLUDED])
        for item, split, english, *answers in settled.values_list(
            "pk", "split", "english__answer", "latest__answer", "latest__canonical"
        ):
            self._settled.add(item)
            for answer in answers:
                self._answered[plain_english(english or ""), fold(answer)].add(split)

    def taught_by(self, fix: Fix) -> list[int]:
        """The splits where people gave this answer. A question's wording may go anywhere."""
        return sorted(self._answered[fix.english, fold(fix.new)]) if fix.field == "answer" else []

    def tests_only(self, fix: Fix) -> bool:
        return stays_in_tests(self.taught_by(fix), self._test_splits)

    def narrow(self, fix: Fix, fitting: Iterable[tuple[int, int]]) -> list[int]:
        anywhere = not self.tests_only(fix)
        return [
            item
            for item, split in fitting
            if item not in self._settled and (anywhere or split in self._test_splits)
        ]


def recurring_fixes(project: Project, least: int = 2) -> list[Recurring]:
    """Those made `least` times that are not rules yet, the widest first. Counted in a sample."""
    with lessons_of(project) as lessons:
        evidence = [each for each in lessons.memory.evidence() if each.recurs(least)]
    applied = {rule.fix for rule in live_fix_rules(project)}
    labels = {(plain_english(name), row.canonical) for name, row in live_rules(project).items()}
    scope = Scope(project)
    found = []
    for fix, made, seen, _ in distinct_fixes(evidence):
        labelled = fix.field == "answer" and (fix.english, fix.new) in labels
        if fix not in applied and not labelled:
            if fix not in lessons.sampled_reach:
                lessons.sampled_reach[fix] = _fitting(fix, lessons.sample)
            reach = len(scope.narrow(fix, lessons.sampled_reach[fix])) * lessons.stride
            estimated = lessons.stride > 1
            if reach or estimated:
                tests_only = scope.tests_only(fix)
                found.append(Recurring(fix, len(made), seen, reach, estimated, tests_only))
    return sorted(found, key=lambda each: (-each.reach, -each.made, each.fix))


def reached_items(project: Project, fix: Fix, scope: Scope) -> list[int]:
    """All of them, exceptions too. The search is kept until the next import or translation."""
    name = f"reach-{hashlib.sha256(repr(fix).encode()).hexdigest()}"
    fitting = until_next_batch(project, name, lambda: _fitting(fix, _candidates(project, fix)))
    return sorted(scope.narrow(fix, fitting))


def previews(project: Project, fix: Fix, items: Sequence[int]) -> list[Preview]:
    """What this fix alone makes of each item's machine text."""
    texts = list(texts_of(items))
    photos = Photo.objects.filter(project=project, image_id__in={text.image_id for text in texts})
    newest = dict(photos.order_by("pk").values_list("image_id", "pk"))

    def preview(text: ItemText) -> Preview:
        english = text.source_question or "", text.source_answer or ""
        question, answer = machine = text.silver_question or "", text.silver_answer or ""
        if fix.field == "answer":
            answer = fix.new
        else:
            question = fix.apply(english[0], question)
        photo = newest.get(text.image_id)
        return Preview(text.question_id, photo, *english, *machine, question, answer)

    return [preview(text) for text in texts]


def likely_items(catalogue: Catalogue, fix: Fix) -> Mask:
    """Those that have the fix's words, in any order."""
    likely = catalogue.where(lambda kind: fix.field != "answer" or kind.machine == fix.old)
    wording = "" if fix.field == "answer" else " ".join(fixed_parts(fix.old))
    for with_word in catalogue.with_words(fold(f"{fix.longest_english_word} {wording}").split()):
        likely &= with_word
    return likely


def _candidates(project: Project, fix: Fix) -> Iterator[MachineText]:
    catalogue = catalogue_of(project)
    for some in chunks(catalogue.pks[likely_items(catalogue, fix)].tolist(), 5000):
        yield from machine_texts(Item.objects.filter(pk__among=some))


def _fitting(fix: Fix, texts: Iterable[MachineText]) -> list[tuple[int, int]]:
    if fix.field == "answer":
        found = (t for t in texts if t.answer == fix.old and fix.fits(t.source_answer, t.answer))
    else:
        word = fix.longest_english_word
        likely = (text for text in texts if word in text.source_question.lower())
        found = (text for text in likely if fix.fits(text.source_question, text.question))
    return [(text.pk, text.split_id) for text in found]
