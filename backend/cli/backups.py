from pathlib import Path

import click

from backend.cli.base import Output, TerminalProgress, path, reports


@click.command()
@click.argument("file", type=path)
@reports
def backup(file: Path) -> Output:
    """Copy everything into one file, while work goes on."""
    from backend.backups.backing_up import back_up

    progress = TerminalProgress()
    with progress.bar:
        made = back_up(file, progress)
    lines = [f"Wrote {made['rows']:,} rows and {made['files']:,} files to {file}."]
    lines += [f"The model in {folder} is not included." for folder in made["left_out"]]
    lines += ["Keep the file private: it holds password hashes, API tokens and the secret key."]
    return Output(made, "\n".join(lines))


@click.command()
@click.argument("file", type=path)
@reports
def restore(file: Path) -> Output:
    """Bring a backup into an empty home, on SQLite or PostgreSQL."""
    from backend.backups import restoring

    if not file.is_file():
        raise click.ClickException(f"{file}: there is no such file.")
    progress = TerminalProgress()
    with progress.bar:
        made = restoring.restore(file, progress)
    text = "Restored {rows:,} rows and {files:,} files, as they were at {made_at}."
    return Output(made, text.format(**made))
