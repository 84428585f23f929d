"""The jobs of the `data` queue."""

from typing import Any

from annotation.importing.job import run_import
from annotation.jobs.context import JobContext
from annotation.jobs.running import handles
from annotation.models import Job
from annotation.releases import current_release

handles(Job.Kind.IMPORT)(run_import)


@handles(Job.Kind.RELEASE)
def release(context: JobContext) -> dict[str, Any]:
    return {"release": current_release(context).pk}
