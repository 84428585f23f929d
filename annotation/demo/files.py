"""The demo as ordinary import files: synthetic, made offline, and the same every time."""

import json
from collections.abc import Iterable, Sequence
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from annotation.demo.italian import Translation, translate, translate_like_a_machine
from annotation.demo.photos import draw_photo
from annotation.demo.questions import Question, ask, official_record
from annotation.demo.regions import find_regions
from annotation.demo.scenes import Scene, random_scene, scene_graph
from annotation.formats.region_tsv import region_line

SCENES = {"train": 500, "valid": 40, "test": 50}
UNTRANSLATED = 40  # training items with no Italian, to try translating on


class Item(NamedTuple):
    id: str
    scene: Scene
    question: Question


def write_demo(folder: Path) -> None:
    random = Random(0)
    stream = (random_scene(number, random) for number in count(1))
    splits = {split: list(islice(stream, size)) for split, size in SCENES.items()}
    _write_scenes(folder, [scene for scenes in splits.values() for scene in scenes])
    for split, scenes in splits.items():
        _write_split(folder, split, scenes, random)


def _write_scenes(folder: Path, scenes: Sequence[Scene]) -> None:
    (folder / "images").mkdir(parents=True, exist_ok=True)
    with (folder / "features.tsv").open("wb") as features:
        for scene in scenes:
            photo = draw_photo(scene)
            photo.save(folder / "images" / f"{scene.image_id}.jpg", quality=90, subsampling=0)
            features.write(region_line(scene.image_id, *photo.size, find_regions(scene, photo)))
    graphs = {scene.image_id: scene_graph(scene) for scene in scenes}
    _write_json(folder / "scene_graphs.json", graphs)


def _write_split(folder: Path, split: str, scenes: Iterable[Scene], random: Random) -> None:
    items = [
        Item(f"{scene.image_id}-{number:02}", scene, question)
        for scene in scenes
        for number, question in enumerate(ask(scene, random), 1)
    ]
    english = {item.id: official_record(item.question, item.scene) for item in items}
    _write_json(folder / f"{split}_en.json", english)

    translated = _sample(items, len(items) - UNTRANSLATED, random) if split == "train" else items
    silver = [_record(item, translate_like_a_machine(item.question, random)) for item in translated]
    _write_json(folder / f"{split}_it.json", silver)

    if split == "test":
        validated = _sample(items, len(items) // 2, random)
        gold = [_record(item, translate(item.question)) for item in validated]
        _write_json(folder / "test_gold.json", gold)


def _sample(items: Sequence[Item], size: int, random: Random) -> list[Item]:
    return sorted(random.sample(items, size), key=lambda item: item.id)


def _record(item: Item, translation: Translation) -> dict[str, Any]:
    return {
        "img_id": item.scene.image_id,
        "question_id": item.id,
        "sent": translation.question,
        "label": {translation.answer: 1.0},
    }


def _write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, ensure_ascii=False), encoding="utf-8")
