from typing import Any

import click

from annotation.errors import Refused
from backend.cli import quality
from backend.cli.base import Output, reports, run_job


@click.command()
@click.argument("project")
@click.option("--split", metavar="NAME", help="Only this split.")
@quality.model_options
@click.option("--again", is_flag=True, help="Propose new text for all that is not validated.")
@click.option("--answers-only", is_flag=True, help="For imports with their answers in English.")
@reports
def translate(project: str, **options: Any) -> Output:
    """Translate the items that have no machine translation."""
    from annotation.administration.projects import get_project
    from annotation.translating.translations import order_translation

    return _translated(project, run_job(order_translation(get_project(project), **options)))


@click.command()
@click.argument("project")
@click.option("--adopt", is_flag=True, help="Make it the current silver. The earlier is kept.")
@click.option("--discard", is_flag=True, help="Drop it, and keep the current silver.")
@click.option("--after", default=0, metavar="NEXT", help="Show the next page of changes.")
@reports
def proposal(project: str, adopt: bool, discard: bool, after: int) -> Output:
    """Show, adopt or discard what `translate --again` proposes."""
    from annotation.administration.projects import get_project
    from annotation.translating import proposals

    found = get_project(project)
    if adopt and discard:
        raise Refused("Give --adopt or --discard, not both.")
    if adopt or discard:
        job = proposals.adopt(found) if adopt else proposals.discard(found)
        return Output({"job": job.pk}, f"{'Adopted' if adopt else 'Discarded'} job {job.pk}.")
    shown = proposals.describe(proposals.get_proposal(found), after)
    lines = [_changes(shown["counts"]) if shown["counts"] else "Its job has not finished."]
    for change in shown["changes"]:
        lines.append("\n{question_id}  {source_question} | {source_answer}".format(**change))
        if change["before_question"] is not None:
            lines.append("- {before_question} | {before_answer}".format(**change))
        lines.append("+ {after_question} | {after_answer}".format(**change))
    if shown["next"]:
        lines.append(f"\nFor more, add --after {shown['next']}.")
    return Output(shown, "\n".join(lines))


@click.command()
@click.argument("project")
@click.argument("name")
@reports
def choose(project: str, name: str) -> Output:
    """Make a tuned model the project's, and propose its text."""
    from annotation.administration.projects import get_project
    from annotation.translating import tunings

    tuning = tunings.get_tuning(get_project(project), name)
    return _translated(project, run_job(tunings.choose(tuning)))


def _translated(project: str, result: dict[str, Any]) -> Output:
    text = "Job {job} translated {translated:,} items."
    if result["open_answers"]:
        text += " Of {open_answers:,} open answers, {in_context:,} were translated in context."
    text = text.format(**result)
    if counts := result.get("proposal"):
        text += f"\n{_changes(counts)} See, adopt or discard it with `vaglio proposal {project}`."
    return Output(result, text)


def _changes(counts: dict[str, Any]) -> str:
    return (
        "It would change {changed:,} of {items:,} items: {questions:,} questions, "
        "{answers:,} answers, and {new:,} that had no translation."
    ).format(**counts)


commands = [translate, proposal, quality.audit, quality.quality, quality.tune, choose]
