"""Writing a release out."""

import shutil
from pathlib import Path

from annotation.errors import Refused
from annotation.models import Release


def copy_release(release: Release, out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        for name in release.file_names:
            shutil.copyfile(release.folder / name, out / name)
    except OSError as error:
        raise Refused(f"The release cannot be written to {out}: {error.strerror}.") from None
