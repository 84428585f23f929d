"""Asking for a model to be trained, or for answers to be scored."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from annotation.administration.projects import get_split
from annotation.errors import Refused
from annotation.evaluation.origins import choose_origin
from annotation.evaluation.recipes import NETWORK, RECIPES, SETTINGS, SOURCES, recipe_with
from annotation.jobs.lifecycle import Order
from annotation.jobs.requirements import require_models
from annotation.language.inflecting import inflecting_grammar
from annotation.models import Job, Project, Run, Score, SplitRole
from annotation.publishing.releases import get_release
from annotation.seeds import check_seed

DEFAULT_RECIPE = "small"
BASELINES = ("random", "majority")


def order_training(
    project: Project,
    train: Sequence[str],
    valid: str | None = None,
    recipe: str | None = None,
    settings: Mapping[str, object] | None = None,
    continues: int | None = None,
    features: str | None = None,
    release: int | None = None,
    blind: bool = False,
    seed: int = 0,
    results: str | None = None,
) -> Order:
    """`features` is an origin. `results` is a split whose results table is filled afterwards."""
    require_models("train")
    earlier = get_run(project, continues) if continues is not None else None
    recipe = recipe or (earlier.recipe if earlier else DEFAULT_RECIPE)
    overrides = _overrides(recipe, settings or {}, earlier)
    check_seed(seed)
    train = sorted({get_split(project, name).name for name in train})
    valid = get_split(project, valid).name if valid else None
    if valid in train:
        raise Refused(f"Split {valid} cannot both train a model and choose its epoch.")
    for name in filter(None, [*train, valid]):
        refuse_test_split(name, get_split(project, name).role)
    if release is not None:
        get_release(project, release)
    if earlier:
        if features and features != earlier.feature_origin:
            raise Refused(f"Run {earlier.pk} reads only features from {earlier.feature_origin}.")
        if blind and not earlier.blind:
            raise Refused(f"Run {earlier.pk} sees, so a run that continues it cannot be blind.")
        features, blind = earlier.feature_origin, earlier.blind
    run = {
        "recipe": recipe,
        "overrides": overrides,
        "english": recipe_with(recipe, overrides).english,
        "continues_id": continues,
        "train_splits": train,
        "valid_split": valid or "",
        "feature_origin": choose_origin(project, features),
        "blind": blind,
        "seed": seed,
    }
    what = f"Continue run {earlier.pk}" if earlier else f"Train a {'blind ' * blind}{recipe} model"
    results = get_split(project, results).name if results else None
    arguments = {"run": run, "release_id": release, "results": results}
    return Order(project, Job.Kind.TRAIN, f"{what} on {', '.join(train)}", arguments)


def order_retraining(run: Run) -> Order:
    """The same training, on the data as it stands."""
    project = run.release.project
    recipe = vars(recipe_with(run.recipe, run.overrides))
    results = project.splits.filter(name=run.job.arguments.get("results") or "").first()
    return order_training(
        project,
        run.train_splits,
        run.valid_split,
        run.recipe,
        {name: recipe[name] for name in SETTINGS},
        run.continues_id,
        run.feature_origin,
        blind=run.blind,
        seed=run.seed,
        results=results.name if results else None,
    )


def _overrides(recipe: str, settings: Mapping[str, object], earlier: Run | None) -> dict[str, Any]:
    """The settings that differ from the recipe's. A run inherits those of the one it continues."""
    chosen = vars(recipe_with(recipe, {**(earlier.overrides if earlier else {}), **settings}))
    chosen = chosen | {name: absolute_if_folder(chosen[name]) for name in SOURCES}
    if earlier:
        before = vars(recipe_with(earlier.recipe, earlier.overrides))
        if changed := [name for name in NETWORK if chosen[name] != before[name]]:
            raise Refused(f"Run {earlier.pk} has its network, so {changed[0]} cannot change.")
    return {name: chosen[name] for name in SETTINGS if chosen[name] != vars(RECIPES[recipe])[name]}


def absolute_if_folder(model: str) -> str:
    """A worker has another working directory. Any other name is the hub's."""
    return os.path.abspath(model) if os.path.isdir(model) else model  # noqa: PTH100, PTH112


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
    same_items: bool = False,
) -> Order:
    """`same_items` keeps to the items of the results table, whatever they are scored against."""
    if [run, predictions, baseline].count(None) != 2:
        raise Refused("Choose a run, a predictions file or a baseline to score, and only one.")
    split = get_split(project, split).name
    system = predictions.name if predictions else f"{baseline} baseline"
    if run is not None:
        scored = get_run(project, run)
        system = scored.name
        against = against or (Score.Against.SOURCE if scored.english else None)
    if inflect:
        inflecting_grammar(project.language)
        if against == Score.Against.SOURCE:
            raise Refused("English answers cannot be inflected. Score against gold or silver.")
    arguments = {
        "split": split,
        "run_id": run,
        "predictions": str(predictions.absolute()) if predictions else None,
        "baseline": baseline,
        "against": against,
        "inflect": inflect,
        "same_items": same_items,
    }
    return Order(project, Job.Kind.EVALUATE, f"Score {system} on {split}", arguments)


def order_table(
    project: Project, split: str, runs: Sequence[int] = (), translate_test: bool = True
) -> Order:
    """Unless runs are named, the newest of each recipe; blind and English ones count apart."""
    split = get_split(project, split).name
    every = Run.objects.filter(release__project=project).order_by("pk")
    newest = {(run.recipe, run.english, run.blind): run.pk for run in every}
    chosen = sorted({get_run(project, pk).pk for pk in runs} or newest.values())
    arguments = {"split": split, "run_ids": chosen, "translate_test": translate_test}
    return Order(project, Job.Kind.TABLE, f"Fill the results table of {split}", arguments)


def get_run(project: Project, run_id: int) -> Run:
    try:
        return Run.objects.get(release__project=project, pk=run_id)
    except Run.DoesNotExist:
        raise Refused(f"Project {project.name} has no run {run_id}.") from None
