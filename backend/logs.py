"""Logs: one JSON object a line, or plain lines on a terminal, with no secret in either."""

import logging
import re
import sys
import time
from collections.abc import Callable
from typing import Any

from django.db import Error
from django.http import HttpRequest, HttpResponse
from pythonjsonlogger.json import JsonFormatter

logger = logging.getLogger(__name__)
View = Callable[[HttpRequest], HttpResponse]
# A password link signs its holder in; libraries quote the addresses that they cannot reach.
SECRETS = re.compile(r"(/accounts/password/)[\w/-]+|(://[^\s:/@]*:)[^\s/\"]+(?=@)")


class Discreet(logging.Formatter):
    def __init__(self) -> None:
        self.inner = logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s")
        if not sys.stderr.isatty():
            self.inner = JsonFormatter(
                "%(levelname)s %(name)s %(process)s %(message)s",
                rename_fields={"levelname": "level", "name": "logger", "exc_info": "traceback"},
                timestamp="time",
            )

    def format(self, record: logging.LogRecord) -> str:
        vars(record).pop("request", None)  # Django's, which prints its query
        return SECRETS.sub(r"\1\2***", self.inner.format(record))


def logging_settings(level: str) -> dict[str, Any]:
    """Libraries stay at warnings: below that, they repeat what vaglio logs."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"discreet": {"()": Discreet}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            **{name: {"level": level} for name in ("annotation", "backend")},
            **{name: {"level": "ERROR"} for name in ("django", "waitress.queue")},
        },
    }


def log_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.monotonic()
        response = get_response(request)
        if logger.isEnabledFor(logging.INFO) and request.path != "/healthz":
            fields = {
                "method": request.method,
                "path": request.path,
                "status": response.status_code,
                "ms": round(1000 * (time.monotonic() - start)),
                "client": request.META.get("REMOTE_ADDR"),
                "user": _user_id(request),
            }
            logger.info("%(method)s %(path)s: %(status)s", fields, extra=fields)
        return response

    return middleware


def _user_id(request: HttpRequest) -> int | None:
    try:
        return request.user.pk if hasattr(request, "user") else None
    except Error:  # the database is away, and the request is still worth a line
        return None
