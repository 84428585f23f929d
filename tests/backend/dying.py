"""Runs jobs in real processes that kill themselves, each at a point where none has died before.

It reads `worker JOB` or `command JOB` from standard input, and answers with the exit status.
Each process is forked from this one, which has imported the model libraries once.
"""

import os
import signal
import sys
import threading
import traceback
from pathlib import Path

from backend.bootstrap import load_jobs, start_django

PLUMBING = ("annotation/storage/database.py", "annotation/jobs/context.py")


def die_once(deaths, point):
    if point not in deaths.read_text().splitlines():
        with deaths.open("a") as file:
            print(point, file=file)
        os.kill(os.getpid(), signal.SIGKILL)


def work(deaths, role, job_id):
    from django.db import connection

    from annotation.jobs import running
    from annotation.jobs.lifecycle import Order
    from annotation.models import Job
    from annotation.progress import Progress

    job = Job.objects.get(pk=job_id)
    real_commit, real_record = connection.commit, running.record

    def commit():
        """Just before and just after each of the job's transactions."""
        frames = [each for each in traceback.extract_stack() if "/annotation/" in each.filename]
        place = next(each for each in reversed(frames) if not each.filename.endswith(PLUMBING))
        point = f"{role} {job.kind} {Path(place.filename).stem}.{place.name}"
        counts = place.name != "_claim" and threading.current_thread() is threading.main_thread()
        if counts:
            die_once(deaths, f"{point} before")
        real_commit()
        if counts:
            die_once(deaths, f"{point} after")

    def record(*arguments):
        die_once(deaths, f"{role} {job.kind} end")
        real_record(*arguments)

    connection.commit, running.record = commit, record
    if role == "worker":
        running.run_delivered(job.pk)
    else:
        running.run_here(Order(job.project, job.kind, job.title, job.arguments), Progress())


def main(deaths):
    start_django()
    load_jobs()
    import torch._dynamo  # noqa: F401 - optimisers do
    from django.db import connection
    from transformers import MarianMTModel, MarianTokenizer, ResNetModel  # noqa: F401

    import annotation.translating.tunings  # noqa: F401
    import model_worker.grid
    import model_worker.training  # noqa: F401
    import translation_worker.tuning as tuning

    tuning.FEWEST_EPOCHS = tuning.MOST_EPOCHS = 1
    connection.close()
    for line in sys.stdin:
        if not (pid := os.fork()):
            os.dup2(2, 1)
            try:
                work(deaths, *line.split())
            except BaseException:
                traceback.print_exc()
                os._exit(1)
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
