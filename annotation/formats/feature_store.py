"""Region features on disk: flat arrays that are written as a stream and read as memory maps."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Regions(NamedTuple):
    """What a detector found in one photo."""

    features: np.ndarray  # (regions, dimensions) float16
    boxes: np.ndarray  # (regions, 4) float32: left, top, right, bottom as shares of the photo
    objects: np.ndarray  # (regions,) int32: the detector's class ids


def write_store(folder: Path, photos: Iterable[tuple[str, Regions]]) -> tuple[int, int]:
    """Write each photo's regions. Returns the number of photos and of dimensions."""
    folder.mkdir(parents=True)
    spans: dict[str, tuple[int, int]] = {}
    end = dimensions = 0
    with (
        (folder / "features.f16").open("wb") as features,
        (folder / "boxes.f32").open("wb") as boxes,
        (folder / "objects.i32").open("wb") as objects,
    ):
        for image_id, regions in photos:
            features.write(regions.features.astype("<f2", copy=False).tobytes())
            boxes.write(regions.boxes.astype("<f4", copy=False).tobytes())
            objects.write(regions.objects.astype("<i4", copy=False).tobytes())
            count, dimensions = regions.features.shape
            spans[image_id] = (end, end + count)
            end += count
    index = {"dimensions": dimensions, "spans": spans}
    (folder / "index.json").write_text(json.dumps(index), encoding="utf-8")
    return len(spans), dimensions


class FeatureStore:
    """Regions by image id, from one or more folders. A later folder overrides an earlier one."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.dimensions = 0
        self._spans: dict[str, tuple[Regions, int, int]] = {}
        for folder in folders:
            index = json.loads((folder / "index.json").read_text(encoding="utf-8"))
            self.dimensions = index["dimensions"]
            arrays = Regions(
                np.memmap(folder / "features.f16", "<f2", "r").reshape(-1, self.dimensions),
                np.memmap(folder / "boxes.f32", "<f4", "r").reshape(-1, 4),
                np.memmap(folder / "objects.i32", "<i4", "r"),
            )
            for image_id, (start, end) in index["spans"].items():
                self._spans[image_id] = (arrays, start, end)

    def __contains__(self, image_id: str) -> bool:
        return image_id in self._spans

    def __getitem__(self, image_id: str) -> Regions:
        arrays, start, end = self._spans[image_id]
        return Regions(*(array[start:end] for array in arrays))
