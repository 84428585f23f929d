"""What a shelf holds, read from the database into arrays."""

import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
import orjson
from django.db.models import QuerySet
from numpy.typing import NDArray

from annotation.catalogue.stamps import SHELF_SIZE, in_splits, visible
from annotation.catalogue.words import Codes, WordIndex
from annotation.models import Batch, Details, Item, Project, Silver, Source
from annotation.storage.prepared import prepared

Arrays = dict[str, NDArray[Any]]


def queue_key(image_id: str) -> int:
    """Puts photos in a random order, and a photo's questions together."""
    return zlib.crc32(image_id.encode()) >> 1


def read_shelf(project: Project, number: int, coming: Batch | None) -> Arrays:
    place = (coming.pk if coming else 0, number * SHELF_SIZE, (number + 1) * SHELF_SIZE)
    listed = sorted(_items(project.pk, *place))
    # Running down each table's index takes a third of the time that joining them does.
    english, types, machine = ({row[1]: row for row in sorted(read(*place))} for read in _PARTS)
    of_items, texts = [], []
    for pk, split, _ in listed:
        _, _, question, answer = english.get(pk) or (0, 0, "", None)
        _, _, translated, form, method = machine.get(pk) or (0, 0, "", None, None)
        of_items.append((split, types[pk][2] if pk in types else None, answer, form, method))
        texts.append(f"{question} {answer or ''} {translated} {form or ''}")
    kinds: Codes[tuple[Any, ...]] = Codes()
    photos: Codes[str] = Codes()
    kind = kinds.of(of_items).astype(np.uint16)
    photo = photos.of([row[2] for row in listed]).astype(np.uint16)
    words = WordIndex.of(texts)
    return {
        "places": np.array([row[0] % SHELF_SIZE for row in listed], np.uint16),
        "names": np.frombuffer(orjson.dumps([list(kinds), list(photos)]), np.uint8),
        "kind": kind,
        "photo": photo,
        "queue_keys": np.array(list(map(queue_key, photos)), np.int32)[photo],
        "vocabulary": np.frombuffer(words.vocabulary.encode(), np.uint8),
        "word_ends": words.word_ends,
        "uses": words.uses,
        "rows": words.rows,
    }


@prepared
def _items(project: Project, coming: int, first: int, end: int) -> QuerySet[Any]:
    items = in_splits(Item, project, coming).filter(pk__gte=first, pk__lt=end)
    return items.values_list("pk", "split", "image_id")


def _part(model: Any, *columns: str) -> Callable[..., list[Any]]:
    @prepared
    def rows(coming: int, first: int, end: int) -> QuerySet[Any]:
        held = visible(model, coming).filter(item__pk__gte=first, item__pk__lt=end)
        return held.values_list("pk", "item", *columns)

    return rows


_PARTS = (
    _part(Source, "question", "answer"),
    _part(Details, "type"),
    _part(Silver, "question", "answer", "method"),
)
