import sys

import click

from backend.cli.base import Output, reports

role_choice = click.Choice(["admin", "reviewer", "annotator"])
password_stdin = click.option(
    "--password-stdin", is_flag=True, help="Read the password; otherwise one is generated."
)


@click.group()
def user() -> None:
    """Add and change accounts."""


@user.command()
@click.argument("name")
@click.option("--role", required=True, type=role_choice, help="What the account may do.")
@click.option("--project", multiple=True, help="A project to join. Admins reach all.")
@password_stdin
@reports
def add(name: str, role: str, project: tuple[str, ...], password_stdin: bool) -> Output:
    """Add an account."""
    from annotation.administration.accounts import add_user
    from annotation.administration.projects import get_project

    password = _password(password_stdin)
    add_user(name, role, password, [get_project(each) for each in project])
    text = f"Added {name} as {role}."
    if role != "admin" and not project:
        text += f" To let them in: vaglio user change {name} --join PROJECT"
    document = {"username": name, "role": role, "projects": list(project)}
    return _with_password(Output(document, text), None if password_stdin else password)


@user.command()
@click.argument("name")
@click.option("--role", type=role_choice, help="What the account may do.")
@click.option("--join", multiple=True, metavar="PROJECT", help="Can be repeated.")
@click.option("--leave", multiple=True, metavar="PROJECT", help="Can be repeated.")
@click.option(
    "--activate/--deactivate",
    "is_active",
    default=None,
    help="Let it sign in, or not. Its work is kept.",
)
@reports
def change(
    name: str,
    role: str | None,
    join: tuple[str, ...],
    leave: tuple[str, ...],
    is_active: bool | None,
) -> Output:
    """Change an account's role or projects, or deactivate it."""
    from annotation.administration.accounts import change_user, get_user
    from annotation.administration.projects import get_project

    account = get_user(name)
    projects = {*account.projects.all(), *map(get_project, join)} - {*map(get_project, leave)}
    change_user(account, role, list(projects), is_active)
    names = sorted(project.name for project in projects)
    return Output(
        {"username": name, "role": account.role, "projects": names, "is_active": account.is_active},
        f"{name} is {account.role}, and a member of {', '.join(names) or 'no project'}."
        + ("" if account.is_active else " The account is deactivated."),
    )


@user.command()
@click.argument("name")
@password_stdin
@reports
def password(name: str, password_stdin: bool) -> Output:
    """Set a new password. It ends the account's sessions and API token."""
    from annotation.administration.accounts import get_user, set_password

    new = _password(password_stdin)
    set_password(get_user(name), new)
    output = Output({"username": name}, f"{name} has a new password.")
    return _with_password(output, None if password_stdin else new)


@user.command()
@click.argument("name")
@click.option("--revoke", is_flag=True, help="End the account's token, and make no other.")
@reports
def token(name: str, revoke: bool) -> Output:
    """Print a new API token, in place of the earlier one."""
    from annotation.administration.accounts import get_user
    from annotation.administration.tokens import new_token, revoke_token

    if revoke:
        revoke_token(get_user(name))
        return Output({"token": None}, f"{name} has no API token now.")
    key = new_token(get_user(name))
    return Output({"token": key}, key)


def _password(from_stdin: bool) -> str:
    from annotation.administration.accounts import generate_password

    return sys.stdin.readline().rstrip("\r\n") if from_stdin else generate_password()


def _with_password(output: Output, generated: str | None) -> Output:
    if not generated:
        return output
    return Output(
        output.document | {"password": generated}, f"{output.text}\npassword: {generated}"
    )


commands = [user]
