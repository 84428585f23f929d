"""Where a job finds the files that came over the web: uploaded, or put in the server's inbox."""

import shutil
import tempfile
import time
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile

from annotation.errors import Refused

KEEP_FOR_RETRY = timedelta(days=7)


def inbox_folder() -> Path:
    return settings.HOME / "inbox"


def inbox_names() -> list[str]:
    return sorted(path.name for path in inbox_folder().iterdir() if not path.name.startswith("."))


def from_inbox(name: str) -> Path:
    if name not in inbox_names():
        raise Refused(f"The inbox has no file or folder '{name}'.")
    return inbox_folder() / name


def keep_upload(upload: UploadedFile) -> Path:
    """Stored under its own name, which is the one that messages will quote."""
    uploads = _uploads_folder()
    uploads.mkdir(exist_ok=True)
    for old in uploads.iterdir():
        if time.time() - old.stat().st_mtime > KEEP_FOR_RETRY.total_seconds():
            shutil.rmtree(old, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(dir=uploads))
    return folder / FileSystemStorage(folder).save(upload.name, upload)


def forget_uploads(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.parent.parent == _uploads_folder():
            shutil.rmtree(path.parent, ignore_errors=True)


def _uploads_folder() -> Path:
    return settings.HOME / "uploads"
