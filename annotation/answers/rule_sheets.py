"""Answer rules as a spreadsheet, to edit or to share between projects."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from annotation.answers.clusters import all_clusters
from annotation.answers.rules import checked_rule, live_rules, record_rules
from annotation.errors import Refused
from annotation.formats.files import naming
from annotation.formats.sheets import Row
from annotation.formats.tables import read_table, table_bytes
from annotation.formats.text import clean_text
from annotation.language import locale_of
from annotation.language.senses import Rule
from annotation.models import Project, RuleChange, User
from annotation.storage.database import locked

AS_TRANSLATED = "as translated"


class Imported(NamedTuple):
    change: int | None
    added: int
    replaced: int
    unchanged: int


def export_rules(project: Project, kind: str) -> bytes:
    return table_bytes(_rows(project), kind)


def import_rules(project: Project, author: User | None, path: Path) -> Imported:
    """One change, which can be undone. Rules that the file does not name stay."""
    names = [*live_rules(project), *(cluster.english for cluster in all_clusters(project))]
    rules = _read_rules(path, project, names)
    with locked(project):
        live = {english: row.rule for english, row in live_rules(project).items()}
        new = {english: rule for english, rule in rules.items() if live.get(english) != rule}
        change = record_rules(project, author, RuleChange.Kind.SHEET, new).pk if new else None
    replaced = len(new.keys() & live.keys())
    return Imported(change, len(new) - replaced, replaced, len(rules) - len(new))


def _rows(project: Project) -> Iterator[Row]:
    """A row for each value of each sense, then one for the rest."""
    yield ["english", "canonical", "by", "value", "language"]
    for english, row in sorted(live_rules(project).items()):
        rule = row.rule
        for sense in rule.senses:
            for value in sense.values or [""]:
                yield [english, sense.canonical, sense.by, value, project.language]
        if rule.canonical or not rule.senses:
            by = "" if rule.canonical else AS_TRANSLATED
            yield [english, rule.canonical, by, "", project.language]


def _read_rules(path: Path, project: Project, names: list[str]) -> dict[str, Rule]:
    # Spreadsheets capitalise what is typed, and cells lose the spaces around their text.
    spelt = {name.strip().lower(): name for name in names} | {name: name for name in names}
    rows = read_table(path, ["english", "canonical"], ["by", "value", "language"])
    labels: dict[str, str] = {}
    senses: dict[str, list[dict[str, object]]] = defaultdict(list)
    with naming(path):
        for number, row in rows:
            try:
                english, rule = _read_row(row, project)
                english = spelt.get(english) or spelt.get(english.lower(), english)
                if not rule.senses and labels.setdefault(english, rule.canonical) != rule.canonical:
                    raise Refused(f"'{english}' already has the canonical form '{labels[english]}'")
            except Refused as error:
                raise Refused(f"row {number}: {str(error).rstrip('.')}") from None
            for sense in rule.senses:
                last = senses[english][-1] if senses[english] else {}
                if (last.get("by"), last.get("canonical")) == (sense.by, sense.canonical):
                    last["values"] += sense.values  # type: ignore[operator]
                else:
                    senses[english].append(dict(vars(sense)))
        return {
            english: checked_rule(project, labels.get(english, ""), senses[english])
            for english in sorted({*labels, *senses})
        }


def _read_row(row: dict[str, str], project: Project) -> tuple[str, Rule]:
    english, canonical = clean_text(row.get("english", ""), "english"), row.get("canonical", "")
    by, value = row.get("by", "").lower(), row.get("value", "")
    language = locale_of(row.get("language") or project.language)
    if language.language != locale_of(project.language).language:
        raise Refused(f"it is in {language.english_name}, not {project.language_name}")
    if not english:
        raise Refused("the English answer is empty")
    if by not in ("", AS_TRANSLATED):
        return english, checked_rule(
            project, senses=[{"by": by, "values": [value], "canonical": canonical}]
        )
    if value:
        raise Refused(f"it has the value '{value}', but `by` does not say of what")
    if not (canonical or by):
        raise Refused(f"the canonical form is empty; for none, write '{AS_TRANSLATED}' under `by`")
    return english, checked_rule(project, canonical)
