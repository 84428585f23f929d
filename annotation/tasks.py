"""The jobs of the `data` queue."""

from typing import Any

from annotation.administration.deleting import clear_away
from annotation.importing.job import run_import
from annotation.jobs.context import JobContext
from annotation.jobs.running import handles
from annotation.models import Job
from annotation.publishing.comparing import run_comparison
from annotation.publishing.releases import current_release
from annotation.risk.order import keep_risk_fresh
from annotation.risk.scoring import run_scoring

handles(Job.Kind.CHECK)(run_scoring)
handles(Job.Kind.CLEAR)(clear_away)
handles(Job.Kind.COMPARE)(run_comparison)


@handles(Job.Kind.IMPORT)
def import_(context: JobContext, **arguments: Any) -> dict[str, Any]:
    result = run_import(context, **arguments)
    keep_risk_fresh(context.project)
    return result


@handles(Job.Kind.RELEASE)
def release(context: JobContext) -> dict[str, Any]:
    return {"release": current_release(context).pk}
