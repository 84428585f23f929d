from pathlib import Path
from typing import Any

import click

from annotation.recipes import RECIPES
from backend.cli.base import Output, reports, run_job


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
@click.option("--train", required=True, multiple=True, metavar="SPLIT...")
@click.option(
    "--valid", metavar="SPLIT", help="Chooses the epoch.  [default: a tenth of the photos]"
)
@click.option("--recipe", default="small", show_default=True, help=f"One of: {', '.join(RECIPES)}.")
@click.option("--release", type=int, metavar="ID", help="[default: the data as it stands]")
@click.option("--blind", is_flag=True, help="Give the model no image input.")
@click.option("--seed", default=0, show_default=True)
@reports
def train(project: str, **options: Any) -> Output:
    """Train LXMERT on a release."""
    from annotation.experiments import order_training
    from annotation.projects import get_project

    result = run_job(order_training(get_project(project), **options))
    return Output(
        result,
        "Run {run}, from release {release}: {valid_accuracy:.2%} on {valid_items:,} validation "
        "items at epoch {best_epoch}.".format(**result),
    )


@click.command()
@click.argument("project")
@click.option("--split", required=True, metavar="NAME")
@click.option("--run", type=int, metavar="ID")
@click.option("--predictions", type=click.Path(path_type=Path), help="In GQA's submission format.")
@click.option("--baseline", type=click.Choice(["majority", "random"]))
@click.option(
    "--against",
    type=click.Choice(["gold", "silver", "source"]),
    help="[default: the first of these that the split has]",
)
@click.option("--inflect", is_flag=True, help="Make the answers agree with their questions first.")
@reports
def evaluate(project: str, **options: Any) -> Output:
    """Score a run, a predictions file or a baseline."""
    from annotation.experiments import order_evaluation
    from annotation.projects import get_project

    result = run_job(order_evaluation(get_project(project), **options))
    summary = (
        "{system} on {split} against {against}, release {release}: {accuracy:.2%} "
        "({correct:,} of {total:,}; 95% interval {interval[0]:.1%} to {interval[1]:.1%})"
    )
    return Output(result, "\n".join([summary.format(**result), *result["notes"]]))


commands = [train, evaluate]
