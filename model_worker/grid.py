"""A photo as a 6 x 6 grid of a ResNet's last features, in place of a detector's 36 regions."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from transformers import AutoModel

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.formats.feature_store import Regions
from annotation.model_files import only_data
from model_worker.hardware import best_hardware
from model_worker.pretrained import fetching

CELLS, CELL_PIXELS = 6, 32  # the network's stride
MEAN, SPREAD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])  # ImageNet's
BOXES = np.array([(x, y, x + 1, y + 1) for y in range(CELLS) for x in range(CELLS)]) / CELLS
NO_CLASSES = np.full(CELLS**2, -1, np.int32)
PHOTOS_AT_ONCE = 16


class GridExtractor:
    def __init__(self, model: str) -> None:
        with fetching(model, "--model "):
            network, report = AutoModel.from_pretrained(
                model, output_loading_info=True, **only_data()
            )
        if network.config.model_type != "resnet" or report["missing_keys"]:
            raise Refused(f"{model} is not a whole ResNet.")
        self.device = best_hardware().device
        self.network = network.to(self.device).eval()

    @torch.no_grad()
    def __call__(self, photos: Iterable[Path]) -> Iterator[Regions]:
        for paths in chunks(photos, PHOTOS_AT_ONCE):
            pixels = torch.from_numpy(np.stack([_pixels(path) for path in paths]))
            maps = self.network(pixels.permute(0, 3, 1, 2).to(self.device)).last_hidden_state
            grids = torch.nn.functional.adaptive_avg_pool2d(maps, CELLS)  # (photos, F, 6, 6)
            for grid in grids.flatten(2).transpose(1, 2).half().cpu().numpy():
                yield Regions(grid, BOXES.astype(np.float32), NO_CLASSES)


def _pixels(path: Path) -> np.ndarray:
    """The whole photo, squeezed and not cropped, since a question may be about its edge."""
    try:
        with Image.open(path, formats=["JPEG", "PNG", "WEBP"]) as photo:
            upright = ImageOps.exif_transpose(photo).convert("RGB")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise Refused(f"{path.name} is not a whole JPEG, PNG or WebP photo.") from None
    square = upright.resize((CELLS * CELL_PIXELS,) * 2, Image.Resampling.BICUBIC)
    return ((np.asarray(square) / 255 - MEAN) / SPREAD).astype(np.float32)
