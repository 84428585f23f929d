"""The folder that holds everything an installation stores."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from annotation.durable import replacing

SECRET_KEY, SQLITE, RESTORING = "secret_key", "vaglio.sqlite3", "restoring"


def open_home() -> Path:
    home = Path(os.environ.get("VAGLIO_HOME") or user_data_path("vaglio", appauthor=False))
    home = home.expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / "inbox").mkdir(exist_ok=True)
    if not (home / SQLITE).exists():
        # SQLite's other files copy this mode, and they hold password hashes and sessions.
        (home / SQLITE).touch(mode=0o600)
    return home


def secret_key(home: Path) -> str:
    path = home / SECRET_KEY
    with FileLock(home / "secret_key.lock"):
        if not path.exists():
            with replacing(path) as new:
                new.write_text(secrets.token_urlsafe(50))
        return path.read_text()


def start_lock(home: Path) -> FileLock:
    """No process starts while another migrates or restores."""
    return FileLock(home / "migrate.lock")
