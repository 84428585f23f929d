from pathlib import Path
from typing import Any

import click

from annotation.errors import Refused
from annotation.progress import Progress
from backend.cli.base import Output, path, reports


@click.command()
@click.argument("project")
@click.option("--accept-safe", is_flag=True, help="Accept the changes that need no judgement.")
@reports
def normalize(project: str, accept_safe: bool) -> Output:
    """Report on the answer clusters, and accept what is safe."""
    from annotation.administration.projects import get_project
    from annotation.answers import safe_rules
    from annotation.answers.clusters import VIEWS, all_clusters, answer_types, find_clusters
    from annotation.answers.collisions import find_collisions

    found = get_project(project)
    accepted = safe_rules.accept_safe(found, None) if accept_safe else None
    clusters = all_clusters(found)
    types = answer_types(clusters)
    report: dict[str, Any] = {
        "change": accepted and accepted.change,
        "rules": accepted.rules if accepted else 0,
        "before": accepted.before if accepted else types["normalised"],
        "after": types["normalised"],
        "answer_types": types,
        "clusters": {view: len(find_clusters(clusters, view)) for view in VIEWS},
        "collisions": sum(not each.accepted for each in find_collisions(found, clusters)),
        "safe": len(safe_rules.safe_rules(clusters, found.answer_forms)),
    }
    lines = [
        "Answer types: {english:,} English, {translated:,} as translated, {normalised:,} under the "
        "rules.".format(**types),
        "Left for a person: {clusters[open]:,} clusters, {clusters[rare]:,} rare ones and "
        "{collisions:,} collisions.".format(**report),
    ]
    if accepted and accepted.change:
        summary = (
            "Change {change} set {rules:,} safe rules: {before:,} answer types became {after:,}."
        )
        lines.insert(0, summary.format(**report))
    elif report["safe"]:
        lines.append(f"--accept-safe would set {report['safe']:,} rules.")
    else:
        lines.append("No safe change is left.")
    if not types["translated"]:
        lines = [f"{project} has no translated answers yet. Run `vaglio translate {project}`."]
    elif report["clusters"]["open"] or report["collisions"]:
        lines.append("Decide the rest in the browser, under Answers.")
    return Output(report, "\n".join(lines))


@click.group()
def rules() -> None:
    """Share answer rules as a spreadsheet, and undo changes."""


@rules.command("export")
@click.argument("project")
@click.argument("file", type=path)
@reports
def export_rules(project: str, file: Path) -> Output:
    """Write the rules to an .xlsx or .csv file."""
    from annotation.administration.projects import get_project
    from annotation.answers import rule_sheets
    from annotation.formats.tables import MEDIA_TYPES

    if (kind := file.suffix.lower().lstrip(".")) not in MEDIA_TYPES:
        raise Refused("The file's name must end in .xlsx or .csv.")
    file.write_bytes(rule_sheets.export_rules(get_project(project), kind))
    return Output({"file": str(file)}, f"Wrote the rules to {file}.")


@rules.command("import")
@click.argument("project")
@click.argument("file", type=path)
@reports
def import_rules(project: str, file: Path) -> Output:
    """Read rules from an XLSX, CSV or TSV file, as one change."""
    from annotation.administration.projects import get_project
    from annotation.answers import rule_sheets

    report = rule_sheets.import_rules(get_project(project), None, file)._asdict()
    counts = "{added:,} rules added, {replaced:,} replaced, {unchanged:,} unchanged.".format(
        **report
    )
    return Output(report, f"Change {report['change']}: {counts}" if report["change"] else counts)


@rules.command("undo")
@click.argument("project")
@click.argument("change", type=click.IntRange(1, 2**63 - 1))
@click.option("--bring-back", is_flag=True, help="Bring back a change that was undone.")
@reports
def undo_change(project: str, change: int, bring_back: bool) -> Output:
    """Undo a change to the rules."""
    from annotation.administration.projects import get_project
    from annotation.answers.rules import set_undone

    found = get_project(project)
    if not (changes := found.rule_changes.filter(pk=change)).exists():
        raise Refused(f"Project {project} has no rule change {change}.")
    set_undone(found, None, changes, undone=not bring_back)
    state = "holds" if bring_back else "is undone"
    return Output({"change": change, "undone": not bring_back}, f"Change {change} {state}.")


@click.command()
@click.option("--language", default="it", show_default=True, metavar="CODE", help="Of the text.")
@click.argument("file", type=path)
@reports
def inflect(language: str, file: Path) -> Output:
    """Make answers agree with their questions. FILE is JSON Lines with `question` and `answer`."""
    from annotation.formats.files import open_input
    from annotation.formats.json_lines import read_lines
    from annotation.language.inflecting import checked_pair, inflecting_grammar

    agree = inflecting_grammar(language).agree
    with open_input(file, Progress()) as stream:
        answers = [agree(**pair).answer for _, pair in read_lines(stream, checked_pair)]
    return Output({"answers": answers}, "\n".join(answers))


commands = [normalize, rules, inflect]
