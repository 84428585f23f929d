"""The paper's results table, from the scores that share a release, a split and their items."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from annotation.administration.projects import get_split
from annotation.errors import Refused
from annotation.evaluation import metrics
from annotation.evaluation.exams import read_outcomes
from annotation.evaluation.paper import GROUPS, LINES, Line, line_of
from annotation.formats.tables import table_bytes
from annotation.models import Project, Score
from annotation.publishing.releases import get_release

FIRST_TYPES = ("binary", "open")


class Row(NamedTuple):
    group: str
    label: str
    paper: float | None  # the paper's accuracy, on its own 3,000 items
    score: Score | None


@dataclass(frozen=True)
class Table:
    split: str
    release: int | None
    items: str | None
    rows: list[Row]

    @property
    def scores(self) -> list[Score]:
        return [row.score for row in self.rows if row.score]

    @property
    def types(self) -> list[str]:
        names = {name for score in self.scores for name in score.by_type}
        return sorted(names, key=lambda name: (name not in FIRST_TYPES, name == "unknown", name))


def results_table(project: Project, split: str, release: int | None = None) -> Table:
    """Of the newest release that has scores on the split, unless one is named."""
    split = get_split(project, split).name
    scores = Score.objects.filter(release__project=project, split=split, sampled=True)
    if release is not None:
        scores = scores.filter(release=get_release(project, release))
    # In alphabetical order, gold comes before silver and silver before source.
    if first := scores.order_by("-release_id", "items").first():
        scores = scores.filter(release=first.release_id, items=first.items)
    newest = {(s.system, s.against): s for s in scores.select_related("run").order_by("pk")}
    placed: list[tuple[Line, Score | None]] = [(line_of(score), score) for score in newest.values()]
    placed += [(line, None) for line in set(LINES) - {line for line, _ in placed}]
    placed.sort(
        key=lambda pair: (
            GROUPS.index(pair[0].group),
            LINES.index(pair[0]) if pair[0] in LINES else len(LINES),
        )
    )
    rows = [Row(*line, score) for line, score in placed]
    return Table(split, first.release_id if first else None, first.items if first else None, rows)


def table_records(table: Table) -> list[dict[str, Any]]:
    fields = ("system", "against", "correct", "total", "accuracy", "low", "high", "ceiling")
    records = []
    for group, label, paper, score in table.rows:
        record: dict[str, Any] = {"group": group, "row": label, "score": score and score.pk}
        record |= {"release": score and score.release_id, "split": table.split}
        record |= {field: getattr(score, field, None) for field in fields}
        for name in table.types:
            correct, total = score.by_type.get(name, (0, 0)) if score else (0, 0)
            record[f"accuracy_{name}"] = correct / total if total else None
            record[f"total_{name}"] = total or None
        notes = " ".join(score.notes) if score else ""
        records.append(record | {"reported_in_paper": paper, "notes": notes})
    return records


def table_csv(table: Table) -> bytes:
    records = table_records(table)
    rows = [[_cell(value) for value in record.values()] for record in records]
    return table_bytes([list(records[0]), *rows], "csv")


def get_score(project: Project, score_id: int) -> Score:
    try:
        return Score.objects.get(release__project=project, pk=score_id)
    except Score.DoesNotExist:
        raise Refused(f"Project {project.name} has no score {score_id}.") from None


def compare_scores(project: Project, first: int, second: int) -> metrics.Comparison:
    """On the items that both were scored on."""
    one, other = (read_outcomes(get_score(project, pk)) for pk in (first, second))
    by_id = {each.question_id: each for each in other}
    pairs = [(each, by_id[each.question_id]) for each in one if each.question_id in by_id]
    if not pairs:
        raise Refused(f"Scores {first} and {second} have no item in common.")
    return metrics.compare(pairs)


def submission(score: Score) -> bytes:
    """Its answers, in GQA's submission format."""
    answered = (each for each in read_outcomes(score) if each.given is not None)
    return orjson.dumps([{"questionId": e.question_id, "prediction": e.given} for e in answered])


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)
