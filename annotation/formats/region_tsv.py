"""LXMERT's feature file: one photo a line, ten tab-separated columns, arrays in base64."""

from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np

from annotation.errors import Refused
from annotation.formats.feature_store import Regions
from annotation.formats.files import NOT_UTF8
from annotation.formats.text import clean_id, clean_text

COLUMNS = 10
MAX_LINE_MB = 32  # 100 regions of 2,048 values take 1.1
MAX_LABELS_BYTES = 1024**2


def read_regions(lines: Iterable[bytes]) -> Iterator[tuple[str, Regions]]:
    seen: set[str] = set()
    dimensions = None
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.startswith(b"img_id\t"):
            continue
        try:
            image_id, regions = _parse(line)
            dimensions = dimensions or regions.features.shape[1]
            if regions.features.shape[1] != dimensions:
                raise ValueError(f"its regions do not have {dimensions} values like those above")
            if image_id in seen:
                raise ValueError(f"photo {image_id} appears twice")
        except (ValueError, Refused) as error:
            raise Refused(f"line {number}: {error}") from None
        seen.add(image_id)
        yield image_id, regions
    if not seen:
        raise Refused("it holds no region features")


def read_labels(stream: IO[bytes]) -> list[str]:
    """The detector's class names, one to a line, in the order of their ids."""
    content = stream.read(MAX_LABELS_BYTES + 1)
    if len(content) > MAX_LABELS_BYTES:
        raise Refused("it is larger than 1 MB, so it is no list of class names")
    try:
        lines = content.decode("utf-8-sig").rstrip().splitlines()
    except UnicodeDecodeError:
        raise Refused(NOT_UTF8) from None
    return [clean_text(line.strip(), f"line {number}") for number, line in enumerate(lines, 1)]


def region_line(image_id: str, width: int, height: int, regions: Regions) -> bytes:
    """One line of the file, with full confidence in every object and no attributes."""
    count = len(regions.objects)
    pixels = regions.boxes * (width, height, width, height)
    labels = [
        regions.objects.astype("<i8"),
        np.ones(count, "<f4"),
        np.zeros(count, "<i8"),
        np.zeros(count, "<f4"),
    ]
    cells = [
        f"{image_id}\t{height}\t{width}".encode(),
        *(b64encode(array.tobytes()) for array in labels),
        str(count).encode(),
        *(b64encode(array.astype("<f4").tobytes()) for array in (pixels, regions.features)),
    ]
    return b"\t".join(cells) + b"\n"


def _parse(line: bytes) -> tuple[str, Regions]:
    cells = line.rstrip().split(b"\t")
    if len(cells) != COLUMNS:
        raise ValueError(f"it has {len(cells)} tab-separated columns instead of {COLUMNS}")
    sizes = (cells[1], cells[2], cells[7])
    if not all(size.isdigit() and int(size) for size in sizes):
        raise ValueError("img_h, img_w and num_boxes must be whole numbers above zero")
    height, width, count = map(int, sizes)
    objects = _array("objects_id", cells[3], "<i8", count, 1)
    boxes = _array("boxes", cells[8], "<f4", count, 4)
    features = _array("features", cells[9], "<f4", count, -1)
    if np.abs(features).max() > np.finfo(np.float16).max:
        raise ValueError("features holds a value too large for half precision")
    return clean_id(cells[0].decode("utf-8-sig"), "img_id"), Regions(
        features.astype(np.float16),
        boxes / np.array([width, height, width, height], np.float32),
        objects[:, 0].astype(np.int32),
    )


def _array(column: str, cell: bytes, dtype: str, rows: int, width: int) -> np.ndarray:
    try:
        array = np.frombuffer(b64decode(cell, validate=True), dtype).reshape(rows, width)
    except ValueError:
        raise ValueError(
            f"{column} is not a base64 array for {rows} regions; is the file cut off?"
        ) from None
    if not np.isfinite(array).all():
        raise ValueError(f"{column} holds a value that is not a number")
    return array
