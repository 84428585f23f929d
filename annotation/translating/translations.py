"""Asking for a translation, by a model that may be used for it."""

from pathlib import Path
from typing import Any

from django.db.models import F, Min, Q, QuerySet

from annotation.administration.projects import get_split
from annotation.catalogue.stamps import SHELF_SIZE
from annotation.errors import Refused
from annotation.jobs.lifecycle import Order
from annotation.jobs.requirements import require_models
from annotation.models import Batch, Job, Project, ShelfWrite, Silver, SplitRole
from annotation.models.tunings import Tuning
from annotation.storage.caching import until_next_batch
from annotation.storage.texts import with_texts
from annotation.translating.proposals import refuse_second_proposal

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


def with_english_answers(project: Project) -> QuerySet[Any]:
    """Unvalidated items from imports that, like xGQA, translate only the questions."""
    return with_texts(project.items.all()).filter(
        Q(english__pk=None) | Q(english__answer=F("machine__answer")),
        machine__batch__in=imports_of_questions_only(project),
        latest__pk=None,
    )


def imports_of_questions_only(project: Project) -> list[int]:
    def find() -> list[int]:
        imports = project.batches.filter(published=True, signature="")
        return [batch.pk for batch in imports if _leaves_answers(project, batch)]

    return until_next_batch(project, "questions-only", find)


def _leaves_answers(project: Project, batch: Batch) -> bool:
    """Judged on a file as a whole, since `pizza` may well be the translation of `pizza`."""
    # Told where the batch begins, the database need not pass a million other rows first.
    shelf = ShelfWrite.objects.filter(batch=batch).aggregate(first=Min("shelf", default=0))["first"]
    silvers = Silver.objects.filter(batch=batch, item__pk__gte=shelf * SHELF_SIZE).order_by("item")
    pairs = silvers.values_list("answer", "item__source__answer")[:ANSWERS_TO_LOOK_AT]
    telling = {"yes", "no"} - {project.yes_word, project.no_word}
    same = [ours == english for ours, english in pairs if english and ours != project.no_word]
    return 2 * sum(same) > len(same) if same else any(ours in telling for ours, _ in pairs)
