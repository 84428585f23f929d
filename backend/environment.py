"""Addresses from the environment, checked so that a mistake gets a plain message."""

import os
from pathlib import Path
from urllib.parse import SplitResult, quote, urlsplit

from django.core.exceptions import ImproperlyConfigured

LOG_LEVELS = ("ERROR", "WARNING", "INFO")


def server_url(server: str) -> str:
    """`SERVER_URL`, with the password that is in `SERVER_PASSWORD_FILE`, if there is one."""
    url, file = (os.environ.get(f"{server}_{name}", "") for name in ("URL", "PASSWORD_FILE"))
    if not (url and file):
        return url
    parts, password = urlsplit(url), quote(Path(file).read_text().strip(), safe="")
    host = parts.netloc.rpartition("@")[2]
    return parts._replace(netloc=f"{parts.username or ''}:{password}@{host}").geturl()


def public_url() -> SplitResult | None:
    if not (given := os.environ.get("VAGLIO_PUBLIC_URL")):
        return None
    url = urlsplit(given.rstrip("/"))
    if url.scheme != "https" or not url.hostname or url.path or url.query or url.username:
        raise ImproperlyConfigured(
            "VAGLIO_PUBLIC_URL must be like https://vaglio.example.org, with no path."
        )
    return url


def log_level() -> str:
    level = os.environ.get("VAGLIO_LOG_LEVEL", "").upper() or "WARNING"
    if level not in LOG_LEVELS:
        raise ImproperlyConfigured("VAGLIO_LOG_LEVEL must be error, warning or info.")
    return level
