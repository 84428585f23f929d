import click

from backend.cli.base import Output, reports


@click.command("project")
@click.argument("project")
@click.option("--language", metavar="CODE")
@click.option("--direction", type=click.Choice(["ltr", "rtl"]))
@click.option("--yes", "yes_word", metavar="WORD")
@click.option("--no", "no_word", metavar="WORD")
@click.option("--model", "translation_model", metavar="NAME_OR_DIR", help="From English.")
@click.option("--prefix", "translation_prefix")
@click.option("--back-model", "back_translation_model", metavar="NAME_OR_DIR", help="To English.")
@click.option("--back-prefix", "back_translation_prefix")
@reports
def project_settings(project: str, **settings: str | None) -> Output:
    """Show or change a project's settings."""
    from annotation.projects import change_settings, get_project

    changes = {field: value for field, value in settings.items() if value is not None}
    changed = change_settings(get_project(project), **changes)
    document = {field: getattr(changed, field) for field in sorted(settings)}
    return Output(document, "\n".join(f"{field}: {value!r}" for field, value in document.items()))


@click.command("split")
@click.argument("project")
@click.argument("name")
@click.option("--role", required=True, type=click.Choice(["training", "validation", "test"]))
@reports
def split_role(project: str, name: str, role: str) -> Output:
    """Change a split's role."""
    from annotation.projects import get_project, get_split, set_split_role

    split = set_split_role(get_split(get_project(project), name), role)
    return Output({"name": split.name, "role": role}, f"{split.name} is a {role} split.")


commands = [project_settings, split_role]
