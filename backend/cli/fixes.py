from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from backend.cli.base import Output, reports

if TYPE_CHECKING:
    from annotation.models import User

by = click.option("--by", metavar="NAME", help="The account to attribute it to.")


def names_a_fix(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--new", required=True, help="The wording to put in its place."),
        click.option("--old", required=True, help="The machine's wording."),
        click.option("--english", required=True, help="The words that the English must hold."),
        click.option(
            "--field",
            type=click.Choice(["question", "answer"]),
            default="question",
            show_default=True,
            help="The text to change.",
        ),
        click.argument("project"),
    ):
        command = option(command)
    return command


@click.group()
def fixes() -> None:
    """Fix a recurring mistake once, for all the silver."""


@fixes.command()
@click.argument("project")
@click.option("--least", type=click.IntRange(1), default=2, help="How often it was made.")
@reports
def recurring(project: str, least: int) -> Output:
    """List the recurring corrections, the farthest-reaching first."""
    from annotation.administration.projects import get_project
    from annotation.api.fixes import RecurringSerializer
    from annotation.corrections.reach import recurring_fixes

    found = recurring_fixes(get_project(project), least)
    rows = [
        [f"{'~' * each.estimated}{each.reach:,}", f"{each.made} of {each.seen}", *each.fix]
        for each in found
    ]
    table = _table(rows, "reach made field English old new", "No correction has recurred yet.")
    return Output({"fixes": RecurringSerializer(found, many=True).data}, table)


@fixes.command()
@names_a_fix
@click.option(
    "--limit", type=click.IntRange(0, 10_000), default=20, show_default=True, help="Items to show."
)
@reports
def preview(project: str, limit: int, **parts: str) -> Output:
    """Show the silver items that a fix would change."""
    from annotation.administration.projects import get_project
    from annotation.corrections.fixes import checked_fix
    from annotation.corrections.reach import Scope, previews, reached_items

    found, fix = get_project(project), checked_fix(**parts)
    reached = reached_items(found, fix, Scope(found))
    items = [each._asdict() for each in previews(found, fix, reached[:limit])]
    lines = [
        "{question_id}  {source_question} {source_answer}\n"
        "  - {silver_question} {silver_answer}\n  + {question} {answer}".format(**item)
        for item in items
    ]
    text = "\n".join([*lines, f"Silver items reached: {len(reached):,}"])
    return Output({"reach": len(reached), "items": items}, text)


@fixes.command()
@names_a_fix
@click.option("--except", "exceptions", multiple=True, metavar="ID", help="An item to leave alone.")
@by
@reports
def apply(project: str, exceptions: tuple[str, ...], by: str | None, **parts: str) -> Output:
    """Apply a fix as a rule."""
    from annotation.administration.projects import get_project
    from annotation.api.fixes import FixRuleSerializer
    from annotation.corrections.fixes import apply_fix, checked_fix
    from annotation.corrections.reach import Scope

    found = get_project(project)
    rule = apply_fix(found, _author(by), checked_fix(**parts), exceptions or None)
    text = f"Rule {rule.pk}, version {rule.version}, is live."
    if Scope(found).tests_only(rule.fix):
        text += " It changes test splits only, since people gave this answer only to test items."
    return Output(FixRuleSerializer(rule).data, text)


@fixes.command()
@click.argument("project")
@reports
def history(project: str) -> Output:
    """List every version of every rule."""
    from annotation.administration.projects import get_project
    from annotation.api.fixes import FixRuleSerializer
    from annotation.corrections.fixes import rule_history

    rules = rule_history(get_project(project))
    rows = [[r.pk, r.version, r.standing, *r.fix, len(r.exceptions), r.author] for r in rules]
    columns = "rule version standing field English old new exceptions by"
    return Output(
        {"rules": FixRuleSerializer(rules, many=True).data}, _table(rows, columns, "No rules yet.")
    )


@fixes.command()
@click.argument("project")
@click.argument("rule", type=int)
@by
@reports
def undo(project: str, rule: int, by: str | None) -> Output:
    """Undo a rule."""
    from annotation.administration.projects import get_project
    from annotation.api.fixes import FixRuleSerializer
    from annotation.corrections.fixes import undo_rule

    undone = undo_rule(get_project(project), _author(by), rule)
    return Output(FixRuleSerializer(undone).data, f"Rule {rule} is undone.")


@click.command()
@click.argument("project")
@click.option("--add", nargs=2, metavar="ENGLISH PREFERRED", help="Add a term, or replace it.")
@click.option(
    "--avoid", multiple=True, metavar="TERM", help="With --add: a translation to warn of."
)
@click.option("--remove", metavar="ENGLISH", help="Remove a term.")
@by
@reports
def glossary(
    project: str, add: tuple[str, str] | None, avoid: tuple[str, ...], remove: str | None, by: str
) -> Output:
    """Show or change the preferred terms."""
    from annotation.administration.projects import get_project
    from annotation.corrections.glossary import add_term, glossary_terms, remove_term

    if (avoid and not add) or (add and remove):
        raise click.UsageError("Give --add, with any --avoid, or else --remove.")
    found = get_project(project)
    if add:
        add_term(found, _author(by), *add, avoid)
    if remove is not None:
        remove_term(found, remove)
    terms = glossary_terms(found)
    rows = [[term.english, term.preferred, ", ".join(term.avoid)] for term in terms]
    table = _table(rows, "English preferred avoid", "The glossary is empty.")
    return Output({"terms": [term._asdict() for term in terms]}, table)


def _author(name: str | None) -> "User | None":
    from annotation.administration.accounts import get_user

    return get_user(name) if name else None


def _table(rows: Sequence[Sequence[Any]], columns: str, if_empty: str) -> str:
    from tabulate import tabulate

    return tabulate(rows, columns.split(), disable_numparse=True) if rows else if_empty


commands: list[click.Command] = [fixes, glossary]
