from pathlib import Path
from typing import Any

import click

from annotation.evaluation.recipes import RECIPES, SETTINGS, parse_settings
from backend.cli import results
from backend.cli.base import Output, listing, reports, run_job, seed_option


class ManySplits(click.Command):
    """Reads `--train a b` as `--train a --train b`, which is all that click can parse."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelled: list[str] = []
        for arg in args:
            follows_split = spelled[-2:-1] == ["--train"] and spelled[0] != "--train"
            spelled += ["--train", arg] if follows_split and not arg.startswith("-") else [arg]
        return super().parse_args(ctx, spelled)


@click.command(cls=ManySplits)
@click.argument("project")
@click.option("--train", required=True, multiple=True, metavar="SPLIT...", help="To learn from.")
@click.option(
    "--valid", metavar="SPLIT", help="Chooses the epoch.  [default: a tenth of the photos]"
)
@click.option("--recipe", help=f"One of: {', '.join(RECIPES)}.  [default: small]")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="See vaglio recipes.")
@click.option("--continue", "continues", type=int, metavar="RUN", help="Start from its weights.")
@click.option(
    "--features", metavar="ORIGIN", help="To read.  [default: the origin with most photos]"
)
@click.option(
    "--release", type=int, metavar="ID", help="To read.  [default: the data as it stands]"
)
@click.option("--blind", is_flag=True, help="Give the model no image input.")
@seed_option
@click.option("--results", metavar="SPLIT", help="Then fill this split's results table.")
@reports
def train(project: str, settings: tuple[str, ...], **options: Any) -> Output:
    """Train LXMERT on a release.

    The default recipe is a small model for a CPU. `paper` and `fast` are full size, and want a GPU.
    """
    from annotation.administration.projects import get_project
    from annotation.evaluation.experiments import order_training

    order = order_training(get_project(project), settings=parse_settings(settings), **options)
    document, text = _trained(run_job(order))
    split = options["results"] or "SPLIT"
    return Output(
        document, f"{text}\nFor the table, run `vaglio results {project} --split {split}`."
    )


@click.command()
@click.argument("project")
@reports
def runs(project: str) -> Output:
    """List the trained models."""
    from annotation.administration.projects import get_project
    from annotation.models import Run

    rows = [
        {"id": run.pk, "name": run.name, "release": run.release_id}
        | {
            "trained_on": " ".join(run.train_splits),
            "valid_accuracy": run.metrics["valid_accuracy"],
        }
        for run in Run.objects.filter(release__project=get_project(project))
    ]
    return Output({"runs": rows}, listing(rows, "No run yet.", floatfmt=".2%"))


@click.command()
@click.argument("project")
@click.argument("job", type=int)
@reports
def resume(project: str, job: int) -> Output:
    """Go on with a stopped training, from its last checkpoint.

    JOB is its number in `vaglio jobs`.
    """
    from annotation.administration.projects import get_project
    from annotation.evaluation.training_data import order_resumption

    return _trained(run_job(order_resumption(get_project(project), job)))


@click.command()
@click.argument("project")
@click.argument("run", type=int)
@click.option("--dry-run", is_flag=True, help="Only count the changes that reach its training.")
@reports
def retrain(project: str, run: int, dry_run: bool) -> Output:
    """Train as a run was trained, on the data as it stands."""
    from annotation.administration.projects import get_project
    from annotation.evaluation.experiments import get_run, order_retraining
    from annotation.evaluation.news import news_since

    found = get_run(get_project(project), run)
    if not dry_run:
        return _trained(run_job(order_retraining(found)))
    news = news_since(found)
    parts = "".join(f"\n  {name}: {count:,}" for name, count in vars(news).items() if count)
    return Output(
        {"changes": news.changes, **vars(news)},
        f"Changes since release {found.release_id} that reach training: {news.changes:,}{parts}",
    )


def _trained(result: dict[str, Any]) -> Output:
    return Output(
        result,
        "Run {run}, from release {release}: {valid_accuracy:.2%} on {valid_items:,} validation "
        "items at epoch {best_epoch}.".format(**result),
    )


@click.command()
@click.argument("project")
@click.option("--split", required=True, metavar="NAME", help="The split to score on.")
@click.option("--run", type=int, metavar="ID", help="One of `vaglio runs`.")
@click.option("--predictions", type=click.Path(path_type=Path), help="In GQA's submission format.")
@click.option("--baseline", type=click.Choice(["majority", "random"]), help="Needs no model.")
@click.option(
    "--against",
    type=click.Choice(["gold", "silver", "source"]),
    help="The right answers; source is the English.  [default: the first that the split has]",
)
@click.option("--inflect", is_flag=True, help="Make the answers agree with their questions first.")
@click.option("--same-items", is_flag=True, help="Keep to the items of the results table.")
@reports
def evaluate(project: str, **options: Any) -> Output:
    """Score a run, a predictions file or a baseline."""
    from annotation.administration.projects import get_project
    from annotation.evaluation.experiments import order_evaluation

    result = run_job(order_evaluation(get_project(project), **options))
    summary = (
        "Score {score}: {system} on {split} against {against}, release {release}: {accuracy:.2%} "
        "({correct:,} of {total:,}; 95% interval {interval[0]:.1%} to {interval[1]:.1%})"
    )
    return Output(result, "\n".join([summary.format(**result), *result["notes"]]))


@click.command()
@reports
def recipes() -> Output:
    """List the recipes and their settings."""
    lines = [f"{name}: {recipe.description}" for name, recipe in RECIPES.items()]
    for name, setting in SETTINGS.items():
        others = (
            f"{key}: {getattr(each, name)!r}"
            for key, each in RECIPES.items()
            if getattr(each, name) != setting.default
        )
        values = "; ".join([repr(setting.default), *others])
        lines.append(f"\n{name} = {values}\n    {setting.metadata['meaning']}")
    return Output({name: vars(recipe) for name, recipe in RECIPES.items()}, "\n".join(lines))


@click.command("export-run")
@click.argument("project")
@click.argument("run", type=int)
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder to write to.",
)
@reports
def export_run(project: str, run: int, out: Path) -> Output:
    """Write a run as a folder that transformers loads."""
    from annotation.administration.projects import get_project
    from annotation.evaluation import model_card
    from annotation.evaluation.experiments import get_run

    model_card.export_run(get_run(get_project(project), run), out)
    return Output({"files": model_card.FILES}, f"Wrote run {run} to {out}.")


@click.command()
@click.argument("project")
@click.option("--origin", type=(int, str), metavar="ID NAME", help="Say what made a set.")
@click.option("--grid", is_flag=True, help="Extract a grid for the photos that have no features.")
@click.option("--every-photo", is_flag=True, help="With --grid: for the other photos too.")
@click.option("--model", metavar="NAME_OR_DIR", help="With --grid.  [default: microsoft/resnet-50]")
@reports
def features(project: str, origin: tuple[int, str] | None, grid: bool, **options: Any) -> Output:
    """List, name or extract region features."""
    from annotation.administration.projects import get_project
    from annotation.evaluation.grids import order_grid
    from annotation.evaluation.origins import set_origin

    if any(options.values()) and not grid:
        raise click.UsageError("--every-photo and --model need --grid.")
    found = get_project(project)
    if origin:
        set_origin(found, *origin)
    if grid:
        run_job(order_grid(found, **options))
    fields = ("id", "name", "origin", "photos", "dimensions")
    sets = [dict(row) for row in found.feature_sets.values(*fields)]
    return Output({"features": sets}, listing(sets, "No region features yet."))


commands = [
    train,
    recipes,
    runs,
    resume,
    retrain,
    evaluate,
    *results.commands,
    export_run,
    features,
]
