"""The statistics as tables, for the page, the terminal, a spreadsheet or a paper."""

from itertools import zip_longest
from typing import Any, NamedTuple

from tabulate import tabulate

from annotation.formats import markdown
from annotation.formats.tables import table_bytes

MEDIA_TYPES = {"csv": "text/csv", "md": "text/markdown", "tex": "application/x-tex"}
COLUMNS = {
    "images": "Photos",
    "items": "Items",
    "silver": "Silver",
    "validated": "Gold",
    "source_answers": "English answer types",
    "target_answers": "Translated answer types",
    "normalised_answers": "Normalised answer types",
}


class Table(NamedTuple):
    heads: list[str]
    rows: list[list[str | int]]

    def text(self, kind: str) -> str:
        """`kind` is md, tex, or a format of tabulate's."""
        cells = [[f"{c:,}" if isinstance(c, int) else c for c in row] for row in self.rows]
        aligned = ["right" if isinstance(c, int) else "left" for row in self.rows[:1] for c in row]
        if kind == "md":
            return markdown.table(self.heads, cells, aligned)
        cells = [[" ".join(cell.split()) for cell in row] for row in cells]
        style = "latex_booktabs" if kind == "tex" else kind
        return tabulate(cells, self.heads, style, disable_numparse=True, colalign=aligned)

    def file(self, kind: str) -> bytes:
        if kind == "csv":
            return table_bytes([self.heads, *([*map(str, row)] for row in self.rows)], kind)
        return f"{self.text(kind)}\n".encode()


def tables(statistics: dict[str, Any], language: str) -> dict[str, Table]:
    splits = list(statistics["splits"].items())
    splits += [("All splits", statistics["total"])] * (len(splits) > 1)
    counts = [[name, *(split[field] for field in COLUMNS)] for name, split in splits]
    sides = [
        [(row["answer"], row["items"]) for row in statistics["answers"][side]]
        for side in ("source", "target")
    ]
    pairs = enumerate(zip_longest(*sides, fillvalue=("", "")), 1)
    return {
        "splits": Table(["Split", *COLUMNS.values()], counts),
        "answers": Table(
            ["Rank", "English", "English items", language, f"{language} items"],
            [[rank, *source, *target] for rank, (source, target) in pairs],
        ),
    }
