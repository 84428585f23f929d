"""Asking for a model to be trained, or for answers to be scored."""

from collections.abc import Sequence
from pathlib import Path

from annotation.errors import Refused
from annotation.jobs.lifecycle import Order
from annotation.language.inflecting import inflecting_grammar
from annotation.models import Job, Project, Run, Score, SplitRole
from annotation.projects import get_split
from annotation.recipes import RECIPES
from annotation.releases import get_release
from annotation.seeds import check_seed

DEFAULT_RECIPE = "small"
BASELINES = ("majority", "random")


def order_training(
    project: Project,
    train: Sequence[str],
    valid: str | None = None,
    recipe: str = DEFAULT_RECIPE,
    release: int | None = None,
    blind: bool = False,
    seed: int = 0,
) -> Order:
    if recipe not in RECIPES:
        raise Refused(f"There is no recipe '{recipe}'. The recipes: {', '.join(RECIPES)}.")
    check_seed(seed)
    train = sorted({get_split(project, name).name for name in train})
    valid = get_split(project, valid).name if valid else None
    if valid in train:
        raise Refused(f"Split {valid} cannot both train a model and choose its epoch.")
    for name in filter(None, [*train, valid]):
        refuse_test_split(name, get_split(project, name).role)
    if release is not None:
        get_release(project, release)
    if not project.feature_sets.exists():
        raise Refused(f"Project {project.name} has no region features. Import them first.")
    return Order(
        project,
        Job.Kind.TRAIN,
        f"Train a {'blind ' if blind else ''}{recipe} model on {', '.join(train)}",
        {
            "train": train,
            "valid": valid,
            "recipe": recipe,
            "release_id": release,
            "blind": blind,
            "seed": seed,
        },
    )


def refuse_test_split(name: str, role: str) -> None:
    if role == SplitRole.TEST:
        raise Refused(
            f"Split {name} is a test split, and test items never reach training. "
            "If that is not its role, an admin can change it."
        )


def order_evaluation(
    project: Project,
    split: str,
    run: int | None = None,
    predictions: Path | None = None,
    baseline: str | None = None,
    against: str | None = None,
    inflect: bool = False,
) -> Order:
    if [run, predictions, baseline].count(None) != 2:
        raise Refused("Choose a run, a predictions file or a baseline to score, and only one.")
    split = get_split(project, split).name
    if run is not None:
        system = f"run {get_run(project, run).pk}"
    else:
        system = predictions.name if predictions else f"{baseline} baseline"
    if inflect:
        inflecting_grammar(project.language)
        if against == Score.Against.SOURCE:
            raise Refused("English answers cannot be inflected. Score against gold or silver.")
        system += ", inflected"
    return Order(
        project,
        Job.Kind.EVALUATE,
        f"Score {system} on {split}",
        {
            "split": split,
            "system": system,
            "run_id": run,
            "predictions": str(predictions.absolute()) if predictions else None,
            "baseline": baseline,
            "against": against,
            "inflect": inflect,
        },
    )


def get_run(project: Project, run_id: int) -> Run:
    try:
        return Run.objects.get(release__project=project, pk=run_id)
    except Run.DoesNotExist:
        raise Refused(f"Project {project.name} has no run {run_id}.") from None
