from pathlib import Path
from typing import Any

import click

from backend.cli.base import Output, reports, run_job

A_FILE = click.Path(path_type=Path, dir_okay=False)


@click.command()
@click.argument("project")
@click.option("--split", required=True, metavar="NAME")
@click.option("--run", "runs", type=int, multiple=True, help="[default: each recipe's newest]")
@click.option("--translate-test/--no-translate-test", default=True, show_default=True)
@click.option("--release", type=int, metavar="ID", help="Show its table, and score nothing.")
@click.option("--csv", type=A_FILE, help="Also write the table here.")
@reports
def results(project: str, split: str, release: int | None, csv: Path | None, **fill: Any) -> Output:
    """Fill the paper's results table, and show it."""
    from tabulate import tabulate

    from annotation.evaluation.results import results_table, table_csv, table_records
    from annotation.experiments import order_table
    from annotation.projects import get_project

    found = get_project(project)
    if release is None:
        run_job(order_table(found, split, **fill))
    table = results_table(found, split, release)
    if csv:
        csv.write_bytes(table_csv(table))
    lines = [
        [group, label, "" if paper is None else f"{paper:.2%}"]
        + (
            [f"{s.accuracy:.2%}", f"{s.low:.1%} to {s.high:.1%}", s.total, s.system, s.pk]
            if s
            else []
        )
        for group, label, paper, s in table.rows
    ]
    heads = ["", "", "the paper's", "ours", "95% interval", "items", "system", "score"]
    text = f"{table.split}, release {table.release}, {table.items} items\n{tabulate(lines, heads)}"
    return Output({"rows": table_records(table)}, text)


@click.command()
@click.argument("project")
@click.argument("first", type=int)
@click.argument("second", type=int)
@reports
def compare(project: str, first: int, second: int) -> Output:
    """Test whether two scores differ, on the items that they share."""
    from annotation.evaluation.results import compare_scores
    from annotation.projects import get_project

    found = compare_scores(get_project(project), first, second)._asdict()
    summary = "{difference:+.2%} ({low:+.1%} to {high:+.1%}) on {items:,} items; p = {p_value:.2g}"
    return Output(found, summary.format(**found))


@click.command()
@click.argument("project")
@click.argument("score", type=int)
@click.option("--out", required=True, type=A_FILE)
@reports
def predictions(project: str, score: int, out: Path) -> Output:
    """Write a score's answers in GQA's submission format."""
    from annotation.evaluation.results import get_score, submission
    from annotation.projects import get_project

    out.write_bytes(submission(get_score(get_project(project), score)))
    return Output({"file": str(out)}, f"Wrote the answers of score {score} to {out}.")


@click.command()
@click.argument("project")
@click.argument("score", type=int)
@click.option("--seed", default=0, show_default=True)
@reports
def errors(project: str, score: int, seed: int) -> Output:
    """Draw an error analysis of a score, and show how far it has come."""
    from tabulate import tabulate

    from annotation.evaluation import analyses
    from annotation.evaluation.results import get_score
    from annotation.projects import get_project

    analysis = analyses.draw_analysis(get_score(get_project(project), score), seed)
    shares = [each._asdict() for each in analyses.shares(analysis)]
    pairs = [each._asdict() for each in analyses.confusions(analysis.score)]
    counts = {"analysis": analysis.pk, "size": analysis.size, "wrong": analysis.mistakes.count()}
    head = "Analysis {analysis}: {wrong:,} of {size:,} items are wrong. Class them under Models."
    parts = [
        head.format(**counts),
        tabulate(shares, "keys", floatfmt=".0%"),
        tabulate(pairs, "keys"),
    ]
    return Output(counts | {"shares": shares, "confusions": pairs}, "\n\n".join(parts))


@click.command()
@click.argument("project")
@click.argument("question")
@click.option("--image-id", metavar="ID", help="One of the project's photos.")
@click.option("--photo", type=A_FILE, help="Any photo, for a run that was trained on a grid.")
@click.option("--run", type=int, metavar="ID", help="[default: the newest]")
@reports
def ask(project: str, **options: Any) -> Output:
    """Ask a run a question about a photo."""
    from annotation.evaluation.asking import order_asking
    from annotation.projects import get_project

    result = run_job(order_asking(get_project(project), **options))
    lines = ("{probability:6.1%}  {answer}".format(**each) for each in result["answers"])
    return Output(result, "\n".join(lines))


commands = [results, compare, predictions, errors, ask]
