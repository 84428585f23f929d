"""Which English a project translates in several ways."""

import zlib
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Count

from annotation.corrections.lessons import splits_for_testing
from annotation.jobs.context import JobContext
from annotation.language.checks.base import ANSWER, QUESTION, Pair, Wording
from annotation.language.checks.consistency import RARER_BY
from annotation.language.checks.english import is_yes_or_no
from annotation.models import Project
from annotation.models.checks import Variants
from annotation.review.blindness import half_judged
from annotation.storage.texts import ItemText, with_texts


def count_variants(
    context: JobContext, gold: Sequence[tuple[ItemText, Pair]], ruled: Container[str]
) -> None:
    """`gold` holds items and their validated text; `ruled`, the English answers with a rule."""
    validated: dict[tuple[str, str], dict[str, list[int]]] = defaultdict(dict)
    project, rows = context.project, []
    secret = set(half_judged(project).values_list("pk", flat=True))
    test_splits = splits_for_testing(project)
    tests = {item.pk for item, _ in gold if item.split_id in test_splits}
    for item, pair in gold:
        for field, english, text in () if item.pk in secret else pair.fields():
            validated[field, english].setdefault(text.strip(), []).append(item.pk)
    for field in (QUESTION, ANSWER):
        for english, silver in _silver_wordings(project, field):
            context.advance(0)
            if field == ANSWER and (english in ruled or is_yes_or_no(english)):
                continue
            items = validated.get((field, english), {})
            texts = silver.keys() | items.keys()
            if len(texts) > 1 and (items or max(silver.values()) >= RARER_BY):
                wordings = [
                    [each, silver[each], pks, sum(pk not in tests for pk in pks)]
                    for each in sorted(texts)
                    for pks in [items.get(each, [])]
                ]
                about = {"key": _key(english), "field": field, "english": english}
                rows.append(Variants(project=project, wordings=wordings, **about))
    with context.committing():
        Variants.objects.filter(project=project).delete()
        Variants.objects.bulk_create(rows)


def with_variants(project: Project, pairs: Sequence[tuple[ItemText, Pair]]) -> list[Pair]:
    """Tell each item's pair how other items are worded.

    Its own gold is left out: a second judge must not see it, nor the model learn from it.
    Answers given to test items are shown on test items alone.
    """
    keys = {_key(english) for _, pair in pairs for english in pair[:2]}
    rows = Variants.objects.filter(project=project, key__among=list(keys))
    known = {
        (field, english): [
            (text, silver, set(items), rest) for text, silver, items, rest in wordings
        ]
        for field, english, wordings in rows.values_list("field", "english", "wordings")
    }

    test_splits = splits_for_testing(project) if known else set()

    def others(item: ItemText, field: str, english: str) -> list[Wording]:
        found = known.get((field, english), ())
        sees_all = field == QUESTION or item.split_id in test_splits
        return [
            Wording(text, silver, (len(items) if sees_all else outside_tests) - (item.pk in items))
            for text, silver, items, outside_tests in found
        ]

    return [
        Pair(*pair[:4], others(item, QUESTION, pair[0]), others(item, ANSWER, pair[1]))
        for item, pair in pairs
    ]


def _silver_wordings(project: Project, field: str) -> Iterator[tuple[str, dict[str, int]]]:
    english, machine = f"english__{field}", f"machine__{field}"
    items = with_texts(project.items.all()).filter(english__pk__gt=0, machine__pk__gt=0)
    counted: Iterable[Any] = (
        items.values_list(english, machine).annotate(Count("pk")).order_by(english).iterator()
    )
    for source, group in groupby(counted, itemgetter(0)):
        counts: dict[str, int] = defaultdict(int)
        for _, text, count in group:
            if text.strip():
                counts[text.strip()] += count
        yield source, counts


def _key(english: str) -> int:
    return zlib.crc32(english.encode())
