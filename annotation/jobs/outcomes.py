"""How an attempt ended: saying why, and storing it even if the database was away."""

import errno
import logging
import time
import traceback
from typing import Any

from django.db import Error, InterfaceError, OperationalError, connection
from django.utils import timezone

from annotation.errors import Refused
from annotation.extras import explain_missing
from annotation.jobs.context import JobContext
from annotation.jobs.recovery import after_crash
from annotation.models import Job

logger = logging.getLogger(__name__)
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
COMMAND_PATIENCE_SECONDS = 30
LOST = "The connection to the database was lost."


def after_error(job: Job, error: Exception) -> dict[str, Any]:
    if not isinstance(error, Refused):
        job.log += "".join(traceback.format_exception(error))
    if _is_lost_connection(error):
        return after_crash(job, LOST, LOST)
    return {"state": Job.State.FAILED, "error": _explain(error)}


def record(context: JobContext, outcome: dict[str, Any]) -> None:
    """A worker has nothing else to do until the database can be written again."""
    job, start = context.job, time.monotonic()
    while True:
        try:
            if context.row.update(**context.reports(), **{"finished_at": timezone.now()} | outcome):
                log_state(job, outcome["state"], outcome.get("error"))
            return
        except (InterfaceError, OperationalError) as error:
            connection.close()
            if job.in_command and time.monotonic() - start > COMMAND_PATIENCE_SECONDS:
                raise
            if not job.in_command:
                logger.warning("Job %s waits for the database: %s", job.pk, error)
        time.sleep(1)


def log_state(job: Job, state: str, error: str | None = None) -> None:
    fields = {"job": job.pk, "kind": job.kind, "attempt": job.attempt, "project": job.project.name}
    logger.info("Job %s: %s", job.pk, state, extra=fields | {"state": state, "error": error})


def _is_lost_connection(error: Exception) -> bool:
    """PostgreSQL then gives no code, or one for a connection's fault or a shutdown."""
    if connection.vendor == "sqlite" or not isinstance(error, InterfaceError | OperationalError):
        return False
    return (getattr(error.__cause__, "pgcode", None) or "08").startswith(("08", "57P"))


def _explain(error: Exception) -> str:
    if isinstance(error, Refused):
        return str(error)
    if isinstance(error, ModuleNotFoundError) and (advice := explain_missing(error)):
        return advice
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return f"The disk has no room ({error.strerror}). Free some space, and run the job again."
    if isinstance(error, Error):
        return f"The database failed: {' '.join(str(error).split())}"
    return f"The job stopped on an error, whose details are in its log. {error!r}"
