"""Writing Markdown in which what people typed stays text."""

import re
from collections.abc import Iterable, Sequence

from tabulate import tabulate

# An underscore inside a word, or a hyphen inside a line, means nothing and stays readable.
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=#]")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def plain(text: str) -> str:
    """One line that renders as this text, at the start of a line or in a table too."""
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], aligned: Sequence[str]) -> str:
    cells = [[plain(cell) for cell in row] for row in rows]
    return tabulate(
        cells,
        [plain(head) for head in heads],
        "pipe",
        disable_numparse=True,
        colalign=aligned if cells else None,
    )
