"""A second translation waits as a hidden batch, until an admin adopts or discards it."""

from typing import Any

from django.db.models import Count, F, FilteredRelation, Q, QuerySet

from annotation.catalogue.stamps import note_items
from annotation.errors import Refused
from annotation.models import Batch, Job, Project, Revision, Silver
from annotation.risk.order import keep_risk_fresh
from annotation.storage.database import locked, mark_changed
from annotation.storage.texts import with_texts

CHANGES_AT_ONCE = 12
COMMON_CHANGES = 10
TEXTS = {
    f"{name}_{field}": F(f"{relation}__{field}")
    for name, relation in {"source": "english", "before": "machine", "after": "proposed"}.items()
    for field in ("question", "answer")
}
NEW = Q(before_question=None)
OTHER_QUESTION = ~NEW & ~Q(after_question=F("before_question"))
OTHER_ANSWER = ~NEW & ~Q(after_answer=F("before_answer"))
CHANGED = NEW | OTHER_QUESTION | OTHER_ANSWER


def waiting_proposal(project: Project) -> Batch | None:
    return project.batches.filter(proposed=True).select_related("job").first()


def get_proposal(project: Project) -> Batch:
    if not (batch := waiting_proposal(project)):
        raise Refused(f"No translation waits to be adopted in {project.name}.")
    return batch


def refuse_second_proposal(project: Project) -> None:
    if batch := waiting_proposal(project):
        raise Refused(f"Adopt or discard the translation by {batch.origin} first.")


def count_changes(batch: Batch) -> dict[str, Any]:
    """Reads the whole batch, so its job does this once and keeps the result."""
    items = _compared(batch)
    answers = ("source_answer", "before_answer", "after_answer")
    counted = items.filter(OTHER_ANSWER).values(*answers).annotate(items=Count("pk"))
    common = counted.order_by("-items", *answers)
    return items.aggregate(
        items=Count("pk"),
        changed=Count("pk", filter=CHANGED),
        questions=Count("pk", filter=OTHER_QUESTION),
        answers=Count("pk", filter=OTHER_ANSWER),
        new=Count("pk", filter=NEW),
    ) | {"common_answers": list(common[:COMMON_CHANGES])}


def describe(batch: Batch, after: int = 0) -> dict[str, Any]:
    """With one page of the changes. `next` is the `after` of the page that follows."""
    assert batch.job
    changed = _compared(batch).filter(CHANGED, proposed__pk__gt=after).order_by("proposed__pk")
    rows = list(changed.values("proposed__pk", "question_id", *TEXTS)[: CHANGES_AT_ONCE + 1])
    pks = [row.pop("proposed__pk") for row in rows]
    return {
        "job": batch.job.pk,
        "job_state": batch.job.state,
        "model": batch.origin,
        "counts": (batch.job.result or {}).get("proposal"),
        "judged_since": _overtaken(batch).count(),
        "changes": rows[:CHANGES_AT_ONCE],
        "next": pks[CHANGES_AT_ONCE - 1] if len(rows) > CHANGES_AT_ONCE else None,
    }


def adopt(project: Project) -> Job:
    """The earlier silver stays, and undoing the job brings it back."""
    with locked(project):
        batch = get_proposal(project)
        if not batch.job or batch.job.state != Job.State.DONE:
            raise Refused("Its job has not finished. Wait for it or retry it, or else discard it.")
        note_items(batch, _overtaken(batch).values_list("item", flat=True))
        _overtaken(batch).delete()
        project.batches.filter(pk=batch.pk).update(proposed=False, published=True)
        mark_changed(project, by_batch=True)
    keep_risk_fresh(project)
    return batch.job


def discard(project: Project) -> Job:
    """The next import or translation frees the space."""
    with locked(project):
        batch = get_proposal(project)
        assert batch.job
        jobs = project.jobs.filter(Q(pk=batch.job.pk) | Q(parent=batch.job))
        if not batch.job.is_over or jobs.filter(state=Job.State.RUNNING).exists():
            raise Refused("Its job is still at work. Cancel that first.")
        project.batches.filter(pk=batch.pk).update(proposed=False)
        batch.job.state = Job.State.UNDONE
        batch.job.save(update_fields=["state"])
    return batch.job


def _compared(batch: Batch) -> QuerySet[Any]:
    """The items whose current silver the batch would become."""
    proposed = FilteredRelation("silvers", condition=Q(silvers__batch=batch))
    items = with_texts(batch.project.items.all()).annotate(proposed=proposed).annotate(**TEXTS)
    newest = NEW | Q(machine__pk__lt=F("proposed__pk"))
    return items.filter(newest, proposed__pk__isnull=False, latest__pk=None)


def _overtaken(batch: Batch) -> QuerySet[Silver]:
    judged = Revision.objects.filter(undone_by=None).values("item")
    return Silver.including_pending.filter(batch=batch, item__in=judged)
