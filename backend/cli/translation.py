import click

from backend.cli.base import Output, reports, run_job


@click.command()
@click.argument("project")
@click.option("--split", metavar="NAME", help="Only this split.")
@click.option("--model", metavar="NAME_OR_DIR", help="Instead of the project's model.")
@click.option("--prefix", help="Goes before every input.")
@click.option("--again", is_flag=True, help="Also replace unvalidated silver of another origin.")
@reports
def translate(
    project: str, split: str | None, model: str | None, prefix: str | None, again: bool
) -> Output:
    """Translate the items that have no machine translation."""
    from annotation.projects import get_project
    from annotation.translations import order_translation

    result = run_job(order_translation(get_project(project), split, model, prefix, again))
    return Output(result, "Job {job} translated {translated:,} items.".format(**result))


commands = [translate]
