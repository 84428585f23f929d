"""Where the objects that a question names are: by the scene graph, or else by the detector."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import orjson
from inflection import singularize

from annotation.evaluation.origins import open_sets
from annotation.models import Details, Project, SceneGraph
from annotation.storage.texts import ItemText

MOST_OF_A_NAME = 3

_singular = lru_cache(maxsize=10_000)(singularize)


class Box(NamedTuple):
    """Its sides are shares of the photo's width and height."""

    name: str
    left: float
    top: float
    right: float
    bottom: float


def named_boxes(project: Project, items: Sequence[ItemText]) -> list[list[Box]]:
    rows = SceneGraph.objects.filter(project=project, image_id__in={i.image_id for i in items})
    graphs = {row.image_id: _graph_boxes(orjson.loads(row.graph)) for row in rows.order_by("pk")}
    with_graph = [item.pk for item in items if item.image_id in graphs]
    details = dict(Details.objects.filter(item__in=with_graph).values_list("item", "fields"))
    detected = _detected(project, {item.image_id for item in items} - graphs.keys())

    def boxes_of(item: ItemText) -> list[Box]:
        graph = graphs.get(item.image_id, {})
        pointed = [graph[each] for each in _annotated(details.get(item.pk)) if each in graph]
        candidates = list(graph.values()) or detected.get(item.image_id, [])
        return pointed or mentioned(item.source_question or "", candidates)

    return [boxes_of(item) for item in items]


def mentioned(question: str, boxes: Sequence[Box]) -> list[Box]:
    """The boxes that the English names, without those that repeat an earlier one."""
    words = _stems(question)
    by_name: dict[str, list[Box]] = defaultdict(list)
    for box in boxes:
        if name := next((n for n in map(_stems, box.name.split(",")) if n in words), None):
            kept = by_name[name]
            if len(kept) < MOST_OF_A_NAME and not any(_covers(box, other) for other in kept):
                kept.append(box._replace(name=box.name.split(",")[0]))
    return [box for kept in by_name.values() for box in kept]


@lru_cache(maxsize=10_000)
def _stems(text: str) -> str:
    """The words in the singular, with a space on each side of each."""
    return f" {' '.join(map(_singular, re.findall('[a-z]+', text.lower())))} "


def _covers(one: Box, other: Box) -> bool:
    """Whether they share over half of the smaller one."""
    width = min(one.right, other.right) - max(one.left, other.left)
    height = min(one.bottom, other.bottom) - max(one.top, other.top)
    smaller = min((box.right - box.left) * (box.bottom - box.top) for box in (one, other))
    return max(width, 0) * max(height, 0) > smaller / 2


def _graph_boxes(graph: dict[str, Any]) -> dict[str, Box]:
    width, height = graph["width"], graph["height"]
    return {
        object_id: Box(
            found["name"],
            found["x"] / width,
            found["y"] / height,
            (found["x"] + found["w"]) / width,
            (found["y"] + found["h"]) / height,
        )
        for object_id, found in graph["objects"].items()
    }


def _annotated(details: str | None) -> list[str]:
    """The ids of the objects that GQA says the question's words point to."""
    match orjson.loads(details or "{}"):
        case {"annotations": {"question": dict(pointers)}}:
            return list(dict.fromkeys(map(str, pointers.values())))
    return []


def _detected(project: Project, image_ids: set[str]) -> dict[str, list[Box]]:
    labels = project.object_labels.order_by("pk").last() if image_ids else None
    if not labels:
        return {}
    store = open_sets(project.feature_sets.filter(grid_model=""))
    return {
        image_id: [
            Box(labels.names[label], *sides)
            for label, sides in zip(regions.objects.tolist(), regions.boxes.tolist(), strict=True)
            if 0 <= label < len(labels.names)
        ]
        for image_id in image_ids
        if image_id in store and (regions := store[image_id])
    }
