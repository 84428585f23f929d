"""Photos from a folder or a zip. A file's name, without its ending, is its image id."""

import io
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from PIL import Image

from annotation.errors import Refused
from annotation.formats.archives import DAMAGED_ZIP, open_zip
from annotation.formats.files import mistake_in, naming
from annotation.formats.text import clean_id
from annotation.progress import Progress

ENDINGS = {".jpg", ".jpeg", ".png", ".webp"}
MAX_BYTES = 50 * 1024**2
MAX_PIXELS = 50_000_000
TOO_MANY_PIXELS = f"it has more than {MAX_PIXELS:,} pixels"

Opener = Callable[[], IO[bytes]]


class PhotoFile(NamedTuple):
    image_id: str
    ending: str  # by its content, which is what a browser must be told
    content: bytes


def read_photos(path: Path, progress: Progress) -> Iterator[PhotoFile]:
    with naming(path):
        if path.is_dir():
            names = (file.relative_to(path).as_posix() for file in sorted(path.rglob("*")))
            yield from _read([(name, partial(_open, path / name)) for name in names], progress)
            return
        with ExitStack() as stack:
            try:
                file = stack.enter_context(path.open("rb"))
                if cause := mistake_in(file.peek()):
                    raise Refused(cause)
                archive = open_zip(file)
            except DAMAGED_ZIP:
                raise Refused("it is neither a folder nor a whole zip file") from None
            members = archive.infolist()
            yield from _read([(m.filename, partial(archive.open, m)) for m in members], progress)


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def _read(files: list[tuple[str, Opener]], progress: Progress) -> Iterator[PhotoFile]:
    photos = [(name, opener) for name, opener in files if _is_photo(_as_path(name))]
    if not photos:
        raise Refused("it holds no JPEG, PNG or WebP photo")
    progress.stage("Reading photos", len(photos))
    names: dict[str, str] = {}
    for name, opener in photos:
        image_id = clean_id(_as_path(name).stem, "a photo's name")
        if image_id in names:
            raise Refused(f"{names[image_id]} and {name} are both photo {image_id}")
        names[image_id] = name
        try:
            with opener() as file:
                content = file.read(MAX_BYTES + 1)
            ending = _check(content)
        except Image.DecompressionBombError:  # Pillow's own limit is higher, and comes first
            raise Refused(f"{name}: {TOO_MANY_PIXELS}") from None
        except ValueError as error:
            raise Refused(f"{name}: {error}") from None
        except (*DAMAGED_ZIP, SyntaxError):
            raise Refused(f"{name}: it is damaged, locked or not a photo") from None
        yield PhotoFile(image_id, ending, content)
        progress.advance()


def _as_path(name: str) -> PurePosixPath:
    # Some Windows tools write backslashes into zip files.
    return PurePosixPath(name.replace("\\", "/"))


def _is_photo(path: PurePosixPath) -> bool:
    hidden = any(part.startswith(".") and part != ".." for part in path.parts)
    return path.suffix.lower() in ENDINGS and not hidden


def _check(content: bytes) -> str:
    if cause := mistake_in(content):
        raise ValueError(cause)
    if len(content) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 1024**2} MB")
    with Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "WEBP"]) as image:
        if image.width * image.height > MAX_PIXELS:
            raise ValueError(TOO_MANY_PIXELS)
        image.draft(None, (1, 1))  # decoding at the smallest scale still finds a cut-off file
        image.load()
        return {"PNG": ".png", "WEBP": ".webp"}.get(image.format or "", ".jpg")
