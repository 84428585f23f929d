import socket
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.jobs import lifecycle, sharing
from annotation.jobs.context import JobContext, Stopped
from annotation.jobs.running import run_delivered
from annotation.models import Job
from annotation.models.jobs import Chunk
from annotation.progress import Progress


@pytest.fixture
def leader(empty_project):
    """Of a running job whose five items are in chunks of two."""
    job = empty_project.jobs.create(kind="translate", state="running", attempt=1)
    Chunk.objects.bulk_create(sharing.divide(job, [1, 2, 5, 7, 8], 2))
    return JobContext(job, Progress())


def join(leader):
    sharing.invite_helpers()
    helper = leader.job.helpers.get(state="waiting")
    helper.state, helper.attempt = "running", 1
    helper.save()
    return JobContext(helper, Progress())


def finish(context, chunk):
    with context.committing():
        sharing.finish(chunk, Counter(items=chunk.size))


def test_a_dead_helpers_chunk_goes_to_another_and_its_own_result_is_refused(leader):
    helper = join(leader)
    held = next(sharing.assist(helper, leader.job))
    helper.row.update(heartbeat_at=timezone.now() - timedelta(hours=1))
    taken = []
    for chunk in sharing.lead(leader, "Counting"):
        taken.append((chunk.first_item, chunk.last_item))
        finish(leader, chunk)
    assert taken == [(5, 7), (8, 8), (1, 2)]
    with pytest.raises(Stopped):
        finish(helper, held)
    assert sharing.total_counts(leader.job) == {"items": 5}
    assert (leader.job.done, leader.job.total) == (5, 5)


def test_cancelling_a_job_stops_its_helpers_and_invites_no_more(leader):
    helper = join(leader)
    held = next(sharing.assist(helper, leader.job))
    sharing.invite_helpers()
    lifecycle.cancel(leader.job)
    with pytest.raises(Stopped):
        finish(helper, held)
    sharing.invite_helpers()
    assert not Job.objects.filter(state="waiting").exists()


def test_a_machine_that_could_not_help_leaves_the_job_to_the_others(leader, monkeypatch):
    join(leader).row.update(state="failed", host=socket.gethostname())
    sharing.invite_helpers()
    assert leader.job.helpers.count() == 1
    with monkeypatch.context() as patch:
        patch.setattr(socket, "gethostname", lambda: "another")
        sharing.invite_helpers()
        sharing.invite_helpers()
    run_delivered(leader.job.helpers.get(state="waiting").pk)
    assert leader.job.helpers.filter(state="waiting").count() == 1
