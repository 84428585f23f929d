"""A release in each format. Its own files are read, never the tables."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from annotation.data_card.card import CARD, data_card
from annotation.errors import Refused
from annotation.extras import require_extra
from annotation.formats import exports
from annotation.formats.archives import Streamed, stored_file
from annotation.formats.release import MANIFEST
from annotation.importing.edits import holds_new_edits
from annotation.models import Release, SplitRole
from annotation.progress import Progress


class Format(NamedTuple):
    files: Callable[[Path, str, bool], Iterable[Streamed]]  # of one split
    about: str  # for the data card


_SHEETS = """holds each translated item in its best text, beside its English. Edit `question` and
`answer`, keep `question_id` and `checksum`, and bring it back with `vaglio import --edits`."""
FORMATS = {
    "gqa": Format(
        exports.gqa_files,
        """`<split>.json` holds each translated item in its best text, and `<split>_gold.json` the
validated ones, both in GQA's official format. Only `question` and `answer` are translated: the
other fields describe the English.""",
    ),
    "csv": Format(exports.csv_files, f"`<split>.csv` {_SHEETS}"),
    "xlsx": Format(exports.xlsx_files, f"`<split>.xlsx` {_SHEETS}"),
    "parquet": Format(
        exports.parquet_files,
        """`<split>.parquet` holds each translated item in its best text, with its English, its
machine text and its training label, `canonical`. `state` is `gold` where a person validated it.
`datasets.load_dataset` loads this folder.""",
    ),
}


def check_format(kind: str) -> None:
    if kind == "parquet":
        require_extra("parquet")


def exported_files(release: Release, kind: str) -> Iterator[Streamed]:
    """Read each file to its end before asking for the next."""
    if kind == "lxmert":
        yield from (stored_file(release.folder / name) for name in release.file_names)
        return
    splits = dict(sorted(release.manifest["splits"].items()))
    for name, split in splits.items():
        yield from FORMATS[kind].files(release.folder, name, split["role"] != SplitRole.TEST)
    yield stored_file(release.folder / MANIFEST)
    if CARD in release.file_names:
        about = f"{FORMATS[kind].about} `{MANIFEST}` describes the release that they come from."
        # `datasets` refuses a split with no rows.
        filled = [name for name, split in splits.items() if split["exported"]]
        data_files = _data_files(filled) if kind == "parquet" else None
        yield Streamed(CARD, [data_card(release.manifest, about, data_files).encode()])


def write_export(release: Release, kind: str, out: Path, progress: Progress) -> list[str]:
    """Returns the files' names. A file gets its name once it is whole."""
    names = []
    try:
        _spare_peoples_work(release, kind, out)
        out.mkdir(parents=True, exist_ok=True)
        for name, content in exported_files(release, kind):
            progress.stage(f"Writing {name}")
            part = out / f".{name}.part"  # `durable.replacing` would make it private
            try:
                with part.open("wb") as file:
                    for piece in content:
                        progress.advance(file.write(piece))
                part.replace(out / name)
            finally:
                part.unlink(missing_ok=True)
            names.append(name)
    except OSError as error:
        raise Refused(f"The release cannot be written to {out}: {error.strerror}.") from None
    return sorted(names)


def _spare_peoples_work(release: Release, kind: str, out: Path) -> None:
    """An earlier export is replaced, but not a sheet that someone is editing, nor their README."""
    if (card := out / CARD).is_file() and b'\ntags: ["vaglio"' not in card.read_bytes():
        raise Refused(f"{card} is not a data card, and would be replaced. Name another folder.")
    for path in sorted(out.glob(f"*.{kind}")) if kind in ("csv", "xlsx") else ():
        if path.stem.partition(" (")[0] not in release.manifest["splits"]:
            continue
        try:
            edited = holds_new_edits(release.project, path)
        except Refused as error:
            raise Refused(f"{error} The export would replace it. Name another folder.") from None
        if edited:
            raise Refused(
                f"{path} holds edits that the export would replace. Bring them in with "
                "`vaglio import --edits`, or name another folder."
            )


def _data_files(splits: list[str]) -> dict[str, str]:
    """By names that `datasets` accepts: letters, digits and underscores, and not "all"."""
    files: dict[str, str] = {}
    for split in splits:
        name = re.sub(r"\W", "_", split)
        while name in files or name.lower() == "all":
            name += "_"
        files[name] = f"{split}.parquet"
    return files
