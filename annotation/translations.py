"""Asking for a translation, and choosing the items that it is for."""

from pathlib import Path
from typing import Any

from django.db.models import F, Q, QuerySet

from annotation.batches import sweep_abandoned
from annotation.errors import Refused
from annotation.jobs.context import JobContext
from annotation.jobs.lifecycle import Order
from annotation.jobs.requirements import require_models
from annotation.jobs.sharing import divide
from annotation.models import Batch, Job, Project, Silver, SplitRole
from annotation.models.jobs import Chunk
from annotation.models.tunings import Tuning
from annotation.projects import get_split
from annotation.proposals import refuse_second_proposal
from annotation.texts import with_texts

ANSWERS_TO_LOOK_AT = 500


def order_translation(
    project: Project,
    split: str | None = None,
    model: str | None = None,
    prefix: str | None = None,
    again: bool = False,
    answers_only: bool = False,
) -> Order:
    require_models("translate")
    if not (project.yes_word and project.no_word):
        raise Refused(f"Set the words for yes and no in the settings of {project.name} first.")
    split = get_split(project, split).name if split else None
    if again and answers_only:
        raise Refused("Translate either the answers alone or everything again, not both at once.")
    if again:
        refuse_second_proposal(project)
    if answers_only and not with_english_answers(project).exists():
        raise Refused(
            "No imported translation has its answers in English. Validated text is never "
            "changed, so import such a file as machine translations (--target)."
        )
    model, prefix = choose_model(project, model, prefix)
    _refuse_if_tuned_on_test(project, model)
    what = f"{'the answers of ' * answers_only}{split or 'all splits'}{' again' * again}"
    options = {"split": split, "again": again, "answers_only": answers_only}
    return Order(
        project,
        Job.Kind.TRANSLATE,
        f"Translate {what} with {model_name(model)}",
        {"model": model, "prefix": prefix, **options},
    )


def choose_model(project: Project, model: str | None, prefix: str | None) -> tuple[str, str]:
    model = model or project.translation_model
    if tuning := find_tuning(project, model):
        return model, tuning.prefix
    if prefix is None:
        # The project's prefix was chosen for its model, or for the one that was tuned into it.
        own = find_tuning(project, project.translation_model)
        is_own = model in (project.translation_model, own and own.base)
        prefix = project.translation_prefix if is_own else ""
    return str(Path(model).resolve()) if Path(model).is_dir() else model, prefix


def find_tuning(project: Project, model: str) -> Tuning | None:
    return next((each for each in project.tunings.all() if each.name == model), None)


def _refuse_if_tuned_on_test(project: Project, model: str) -> None:
    """A split's role can change after tuning."""
    tuning = find_tuning(project, model)
    tests = project.splits.filter(role=SplitRole.TEST)
    if tuning and (split := tests.filter(name__in=tuning.splits).first()):
        raise Refused(f"{model} was tuned on {split.name}, which is now a test split. Tune again.")


def model_name(model: str) -> str:
    """Releases are shared, so they name a model's folder without the path to it."""
    return Path(model).name if Path(model).is_absolute() else model


def new_batch(job: Job, model: str, signature: str, again: bool, answers_only: bool) -> Batch:
    tuning = find_tuning(job.project, model)
    return Batch(
        project=job.project,
        job=job,
        attempt=job.attempt,
        # Releases credit the origin, so a tuned model names its base.
        origin=f"{model} ({model_name(tuning.base)})" if tuning else model_name(model),
        tuning=tuning,
        signature=signature,
        answers_only=answers_only,
        proposed=again,
        published=not again,  # so that translations can be reviewed as they arrive
    )


def plan(context: JobContext, batch: Batch, split: str | None, chunk_size: int) -> Batch | None:
    """Store a new batch with its chunks, unless there is nothing to do or the job is resuming."""
    project = context.project
    if started := project.batches.filter(job=context.job).first():
        return started
    sweep_abandoned(project)
    pks = to_translate(batch, split).values_list("pk", flat=True)
    if not (chunks := divide(context.job, pks.iterator(), chunk_size)):
        return None
    with context.committing():
        if batch.proposed:
            refuse_second_proposal(project)
        batch.save()
        Chunk.objects.bulk_create(chunks)
    return batch


def to_translate(batch: Batch, split: str | None) -> QuerySet[Any]:
    """English with no silver, or on which another engine failed. A proposal adds other silver."""
    project = batch.project
    if batch.answers_only:
        items = with_english_answers(project)
    else:
        # Where only questions were imported, people wrote them.
        human = Q(answers_only=True) | Q(pk__in=_imports_of_questions_only(project))
        kept = project.batches.filter(Q(signature=batch.signature) | human)
        missing, unjudged = Q(machine__pk=None), Q(latest__pk=None)
        replaceable = unjudged & ~Q(made_in__in=kept)
        if batch.proposed:
            wanted = (missing & unjudged) | replaceable
        else:
            wanted = missing | (replaceable & Q(machine__method=Silver.Method.FAILED))
        # Without the alias, Django would negate the condition with a subquery for each item.
        items = with_texts(project.items.all()).alias(made_in=F("machine__batch"))
        items = items.filter(wanted, english__pk__isnull=False)
    return (items.filter(split=get_split(project, split)) if split else items).order_by("pk")


def with_english_answers(project: Project) -> QuerySet[Any]:
    """Unvalidated items from imports that, like xGQA, translate only the questions."""
    return with_texts(project.items.all()).filter(
        Q(english__pk=None) | Q(english__answer=F("machine__answer")),
        machine__batch__in=_imports_of_questions_only(project),
        latest__pk=None,
    )


def _imports_of_questions_only(project: Project) -> list[int]:
    imports = project.batches.filter(published=True, signature="")
    return [batch.pk for batch in imports if _leaves_answers(project, batch)]


def _leaves_answers(project: Project, batch: Batch) -> bool:
    """Judged on a file as a whole, since `pizza` may well be the translation of `pizza`."""
    silvers = Silver.objects.filter(batch=batch).order_by("pk")[:ANSWERS_TO_LOOK_AT]
    pairs = silvers.values_list("answer", "item__source__answer")
    telling = {"yes", "no"} - {project.yes_word, project.no_word}
    same = [ours == english for ours, english in pairs if english and ours != project.no_word]
    return 2 * sum(same) > len(same) if same else any(ours in telling for ours, _ in pairs)
