"""The folder that holds everything an installation stores."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def open_home() -> Path:
    home = Path(os.environ.get("VAGLIO_HOME") or user_data_path("vaglio", appauthor=False))
    home = home.expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / "inbox").mkdir(exist_ok=True)
    # SQLite's files copy this mode, and they hold password hashes and sessions.
    for name in ("secret_key", "vaglio.sqlite3"):
        if not (home / name).exists():
            (home / name).touch(mode=0o600)
    return home


def secret_key(home: Path) -> str:
    path = home / "secret_key"
    with FileLock(home / "secret_key.lock"):
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
