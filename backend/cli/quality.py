"""Measuring a translator against corrections, and tuning it on them."""

from collections.abc import Callable
from typing import Any

import click

from backend.cli.base import Output, reports, run_job, seed_option


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    model = click.option("--model", metavar="NAME_OR_DIR", help="Instead of the project's model.")
    return model(click.option("--prefix", help="Goes before every input.")(command))


@click.command()
@click.argument("project")
@click.option("--size", type=int, help="Items.  [default: 500, or what smaller splits allow]")
@seed_option
@reports
def audit(project: str, size: int | None, seed: int) -> Output:
    """Draw a quality audit to review: half training, half test."""
    from annotation.administration.projects import get_project
    from annotation.samples.audits import draw_audit
    from annotation.samples.sampling import sample_question_ids

    drawn = draw_audit(get_project(project), size, seed)
    ids = {sample.split.name: sample_question_ids(sample) for sample in drawn.samples.all()}
    parts = ", ".join(f"{len(ids[split]):,} of {split}" for split in ids)
    return Output(
        {
            "audit": drawn.pk,
            "splits": {split: len(ids[split]) for split in ids},
            "question_ids": [each for split in ids for each in ids[split]],
        },
        f"Audit {drawn.pk} holds {drawn.size:,} items: {parts}.\n"
        f"Validate them in the browser, then run `vaglio quality {project}`.",
    )


@click.command()
@click.argument("project")
@click.option("--sample", metavar="KEY", help="Only one: audit-1, sample-2, gold-testdev...")
@reports
def quality(project: str, sample: str | None) -> Output:
    """Score the machine questions against their corrections."""
    from annotation.administration.projects import get_project
    from annotation.measures.quality import PAPER_BLEU, quality_reports

    found = quality_reports(get_project(project), sample)
    paper = f"The GQA-it paper reports a BLEU of {PAPER_BLEU} (0.{PAPER_BLEU}) for its own audit."
    text = "\n\n".join([*map(_report, found), paper])
    nothing = f"There is no random sample yet. Draw one with `vaglio audit {project}`."
    return Output({"samples": found}, text if found else nothing)


@click.command()
@click.argument("project")
@model_options
@seed_option
@reports
def tune(project: str, **options: Any) -> Output:
    """Fine-tune the translator on gold outside the test splits."""
    from annotation.administration.projects import get_project
    from annotation.translating.tunings import get_tuning, order_tuning

    found = get_project(project)
    result = run_job(order_tuning(found, **options))
    tuning = get_tuning(found, result["model"])
    compared = tuning.comparison
    return Output(
        result | {"pairs": tuning.pairs, **compared},
        f"Tuned on {tuning.pairs:,} pairs. On those held back:\n"
        f"{_table(dict(tuning.sides))}\n"
        f"BLEU gain: {_estimate(compared['bleu_gain'], '+.2f')}\n"
        f"To use it, run `vaglio choose {project} {tuning.name}`.",
    )


def _report(report: dict[str, Any]) -> str:
    lines = ["{title} ({sample}), {size:,} items".format(**report)]
    if report["overall"]:
        scored = ", ".join(f"{n:,} of {split}" for split, n in report["scored_by_split"].items())
        lines.append(f"{'Scored' if report['complete'] else 'Provisional, from'}: {scored}.")
        lines.append(_table({"all": report["overall"], **report["by_type"]}))
        lines.append("BLEU {bleu}\nchrF {chrf}".format(**report["signatures"]))
    lines += [f"Left out: {count:,} {reason}." for reason, count in report["left_out"].items()]
    return "\n".join(lines)


def _table(scores: dict[str, dict[str, Any]]) -> str:
    from tabulate import tabulate

    formats = {"bleu": ".2f", "chrf": ".2f", "unchanged": ".1%"}
    rows = [
        [name, each["items"], *(_estimate(each[metric], form) for metric, form in formats.items())]
        for name, each in scores.items()
    ]
    return tabulate(rows, ["", "items", "BLEU (95% interval)", "chrF", "unchanged"])


def _estimate(estimate: dict[str, float], form: str) -> str:
    return "{value:{0}} ({low:{0}} to {high:{0}})".format(form, **estimate)
