from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from backend.cli.base import Output, listing, reports, run_job, seed_option

if TYPE_CHECKING:
    from annotation.evaluation.results import Table

A_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.argument("project")
@click.option("--split", required=True, metavar="NAME", help="The split to score on.")
@click.option(
    "--run",
    "runs",
    type=int,
    multiple=True,
    metavar="ID",
    help="Can be repeated.  [default: each recipe's newest]",
)
@click.option(
    "--translate-test/--no-translate-test",
    default=True,
    help="Also ask the English runs through the translation models.  [default: yes]",
)
@click.option("--release", type=int, metavar="ID", help="Show its table, and score nothing.")
@click.option("--csv", type=A_FILE, help="Also write the table here.")
@reports
def results(project: str, split: str, release: int | None, csv: Path | None, **fill: Any) -> Output:
    """Fill the paper's results table, and show it."""
    from annotation.administration.projects import get_project
    from annotation.evaluation.experiments import order_table
    from annotation.evaluation.results import results_table, table_csv, table_records

    found = get_project(project)
    if release is None:
        run_job(order_table(found, split, **fill))
    table = results_table(found, split, release)
    if csv:
        csv.write_bytes(table_csv(table))
    return Output({"rows": table_records(table)}, _table_text(table))


def _table_text(table: "Table") -> str:
    from tabulate import tabulate

    if not table.scores:
        return f"That release has no scores on {table.split}."
    lines: list[list[object]] = []
    for group, rows in groupby(table.rows, attrgetter("group")):
        lines.append([group])
        for _, label, paper, score in rows:
            if score and score.kind == "upload":
                label += f" against {score.against}"
            lines.append([f"  {label}", "" if paper is None else f"{paper:.2%}"])
            if score:
                interval = f"{score.low:.1%} to {score.high:.1%}"
                lines[-1] += [
                    f"{score.accuracy:.2%}",
                    interval,
                    score.total,
                    score.run_id,
                    score.pk,
                ]
    headings = ["", "paper", "ours", "95% interval", "items", "run", "score"]
    return (
        f"{table.split}, release {table.release}, {table.items} items\n"
        f"{tabulate(lines, headings, intfmt=',', preserve_whitespace=True)}\n"
        "The paper's figures are on its own 3,000 gold items.\n"
        "An empty row needs gold, or a run of its recipe: see `vaglio recipes`."
    )


@click.command()
@click.argument("project")
@click.argument("first", type=int)
@click.argument("second", type=int)
@reports
def compare(project: str, first: int, second: int) -> Output:
    """Test whether two scores differ, on the items that they share."""
    from annotation.administration.projects import get_project
    from annotation.evaluation.results import compare_scores

    found = compare_scores(get_project(project), first, second)._asdict()
    summary = "{difference:+.2%} ({low:+.1%} to {high:+.1%}) on {items:,} items; p = {p_value:.2g}"
    return Output(found, summary.format(**found))


@click.command()
@click.argument("project")
@click.argument("score", type=int)
@click.option("--out", required=True, type=A_FILE, help="The file to write.")
@reports
def predictions(project: str, score: int, out: Path) -> Output:
    """Write a score's answers in GQA's submission format."""
    from annotation.administration.projects import get_project
    from annotation.evaluation.results import get_score, submission

    out.write_bytes(submission(get_score(get_project(project), score)))
    return Output({"file": str(out)}, f"Wrote the answers of score {score} to {out}.")


@click.command()
@click.argument("project")
@click.argument("score", type=int)
@seed_option
@reports
def errors(project: str, score: int, seed: int) -> Output:
    """Draw an error analysis of a score, or show its progress."""
    from annotation.administration.projects import get_project
    from annotation.evaluation import analyses
    from annotation.evaluation.results import get_score

    analysis = analyses.draw_analysis(get_score(get_project(project), score), seed)
    shares = [each._asdict() for each in analyses.shares(analysis)]
    pairs = [each._asdict() for each in analyses.confusions(analysis.score)]
    counts = {"analysis": analysis.pk, "size": analysis.size, "wrong": analysis.mistakes.count()}
    head = "Analysis {analysis}: {wrong:,} of {size:,} items are wrong. Class them under Models."
    parts = [
        head.format(**counts),
        listing(shares, "", floatfmt=".0%"),
        listing(pairs, "No answer is wrong."),
    ]
    return Output(counts | {"shares": shares, "confusions": pairs}, "\n\n".join(parts))


@click.command()
@click.argument("project")
@click.argument("question")
@click.option("--image-id", metavar="ID", help="One of the project's photos.")
@click.option("--photo", type=A_FILE, help="Any photo, for a run that was trained on a grid.")
@click.option("--run", type=int, metavar="ID", help="The run to ask.  [default: the newest]")
@reports
def ask(project: str, **options: Any) -> Output:
    """Ask a run a question about a photo."""
    from annotation.administration.projects import get_project
    from annotation.evaluation.asking import order_asking

    result = run_job(order_asking(get_project(project), **options))
    lines = ("{probability:6.1%}  {answer}".format(**each) for each in result["answers"])
    return Output(result, "\n".join(lines))


commands = [results, compare, predictions, errors, ask]
