"""Region features on disk: flat arrays that are written as a stream and read as memory maps."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import numpy as np

FILES = {"features.f16": "<f2", "boxes.f32": "<f4", "objects.i32": "<i4"}


class Regions(NamedTuple):
    """What a detector found in one photo."""

    features: np.ndarray  # (regions, dimensions) float16
    boxes: np.ndarray  # (regions, 4) float32: left, top, right, bottom as shares of the photo
    objects: np.ndarray  # (regions,) int32: the detector's class ids


def write_store(folder: Path, photos: Iterable[tuple[str, Regions]]) -> tuple[int, int, str]:
    """Write each photo's regions. Returns the number of photos, of dimensions, and a hash."""
    folder.mkdir(parents=True)
    spans: dict[str, tuple[int, int]] = {}
    end = dimensions = 0
    digest = hashlib.sha256()
    with ExitStack() as stack:
        files = [stack.enter_context((folder / name).open("wb")) for name in FILES]
        for image_id, regions in photos:
            digest.update(image_id.encode())
            for file, array, dtype in zip(files, regions, FILES.values(), strict=True):
                content = array.astype(dtype, copy=False).tobytes()
                file.write(content)
                digest.update(content)
            count, dimensions = regions.features.shape
            spans[image_id] = (end, end + count)
            end += count
    index = {"dimensions": dimensions, "spans": spans}
    (folder / "index.json").write_text(json.dumps(index), encoding="utf-8")
    return len(spans), dimensions, digest.hexdigest()


class FeatureStore:
    """Regions by image id, from one or more folders. A later folder overrides an earlier one."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.dimensions = 0
        self._spans: dict[str, tuple[Regions, int, int]] = {}
        for folder in folders:
            index = json.loads((folder / "index.json").read_text(encoding="utf-8"))
            self.dimensions = index["dimensions"]
            features, boxes, objects = (
                np.asarray(np.memmap(folder / name, dtype, "r")) for name, dtype in FILES.items()
            )
            arrays = Regions(features.reshape(-1, self.dimensions), boxes.reshape(-1, 4), objects)
            for image_id, (start, end) in index["spans"].items():
                self._spans[image_id] = (arrays, start, end)

    def __contains__(self, image_id: str) -> bool:
        return image_id in self._spans

    def __getitem__(self, image_id: str) -> Regions:
        arrays, start, end = self._spans[image_id]
        return Regions(*(array[start:end] for array in arrays))


Features = FeatureStore | Mapping[str, Regions]
