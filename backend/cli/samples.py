import click

from backend.cli.base import Output, reports, seed_option


@click.command()
@click.argument("project")
@click.option("--split", required=True, metavar="NAME", help="The split to draw from.")
@click.option("--size", type=int, help="Items.  [default: 3000, or all of a smaller split]")
@seed_option
@click.option("--overlap", default=0.1, show_default=True, help="The share that two people judge.")
@reports
def sample(project: str, split: str, size: int | None, seed: int, overlap: float) -> Output:
    """Draw a balanced random sample for the review queue."""
    from tabulate import tabulate

    from annotation.administration.projects import get_project, get_split
    from annotation.samples.sampling import draw_sample, sample_question_ids

    drawn = draw_sample(get_split(get_project(project), split), size, seed, overlap)
    rows = [
        [facet.replace("_", " "), gaps["in_split"], gaps["in_sample"], gaps["largest_gap_points"]]
        for facet, gaps in drawn.balance.items()
    ]
    headings = ["distinct", "in the split", "in the sample", "largest gap in share (points)"]
    lines = [
        f"Sample {drawn.pk} holds {drawn.size:,} items of {split}.",
        tabulate(rows, headings, intfmt=",", floatfmt=".2f"),
        "Validate them in the browser, under Review. `vaglio serve` starts the server.",
    ]
    return Output(
        {"sample": drawn.pk, "balance": drawn.balance, "question_ids": sample_question_ids(drawn)},
        "\n".join(lines),
    )


commands = [sample]
