"""A stand-in for a detector: region features measured from the pixels in each object's box."""

import numpy as np
from PIL import Image

from annotation.demo.scenes import Scene
from annotation.demo.words import NOUNS, SHELF, TABLE
from annotation.formats.feature_store import Regions

CLASSES = (*NOUNS, SHELF, TABLE)


def find_regions(scene: Scene, photo: Image.Image) -> Regions:
    # Reading order, so that a region's place in the list gives nothing more away than its box.
    objects = sorted(scene.objects, key=lambda each: (each.box.top, each.box.left))
    return Regions(
        np.array([_describe(photo.crop(each.box)) for each in objects], np.float16),
        (np.array([each.box for each in objects]) / (photo.size * 2)).astype(np.float32),
        np.array([CLASSES.index(each.noun) for each in objects], np.int32),
    )


def _describe(crop: Image.Image) -> np.ndarray:
    pixels = np.asarray(crop.resize((25, 25), Image.Resampling.BOX), np.float32)
    return np.concatenate([_standardise(_colours(pixels)), _standardise(_edges(pixels))])


def _colours(pixels: np.ndarray) -> np.ndarray:
    """A 4 x 4 x 4 histogram of the middle of the box, where there is least background."""
    bins = (pixels[4:-4, 4:-4] // 64).astype(int) @ (16, 4, 1)
    return np.sqrt(np.bincount(bins.ravel(), minlength=64))


def _edges(pixels: np.ndarray) -> np.ndarray:
    """How much the colour changes in each cell of an 8 x 8 grid."""
    corner = pixels[:-1, :-1]
    change = np.abs(pixels[1:, :-1] - corner) + np.abs(pixels[:-1, 1:] - corner)
    return np.sqrt(change.sum(axis=2)).reshape(8, 3, 8, 3).mean(axis=(1, 3)).ravel()


def _standardise(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() + 1e-6)
