"""The jobs that score one system, or every row of the results table."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from annotation.errors import Refused
from annotation.evaluation import entries, round_trip
from annotation.evaluation.analyses import draw_analysis
from annotation.evaluation.entries import Predict
from annotation.evaluation.exams import UPLOAD, Entry, Exam, system_name
from annotation.evaluation.experiments import BASELINES, get_run
from annotation.importing.inputs import forget_uploads
from annotation.jobs.context import JobContext
from annotation.models import Run, Score
from annotation.publishing.releases import current_release

GOLD, SILVER, SOURCE = Score.Against.values


def evaluate(
    context: JobContext,
    predict: Predict,
    split: str,
    run_id: int | None,
    predictions: str | None,
    baseline: str | None,
    against: str | None,
    inflect: bool,
    same_items: bool,
) -> dict[str, Any]:
    if not (score := Score.objects.filter(job=context.job).first()):  # by an attempt that died
        release = current_release(context)
        context.stage("Reading the release")
        exam = Exam.best(release, split, None if same_items else against)
        if against and against != exam.against:
            exam = exam.same_items(against)
        if run_id:
            entry = entries.from_run(get_run(context.project, run_id), exam, predict)
        elif predictions:
            entry = entries.from_file(Path(predictions), Path(predictions).name, exam, context)
        else:
            entry = entries.from_baseline(baseline or "", exam)
        score = exam.mark(context, entry, inflect)
    forget_uploads([Path(predictions)] if predictions else [])
    fields = ("system", "split", "against", "correct", "total", "accuracy", "interval", "notes")
    ids = {"score": score.pk, "release": score.release_id, "run": score.run_id}
    return ids | {field: getattr(score, field) for field in (*fields, "ceiling", "by_type")}


def fill_table(
    context: JobContext, predict: Predict, split: str, run_ids: list[int], translate_test: bool
) -> dict[str, Any]:
    """Adds the rows that this release lacks, so a second attempt goes on where the first ended."""
    release = current_release(context)
    context.stage("Reading the release")
    table = _Table(context, Exam.best(release, split))
    for baseline in BASELINES:
        entry = partial(entries.from_baseline, baseline, table.main)
        table.add(table.main.against, f"{baseline} baseline", entry)
    runs = [get_run(context.project, pk) for pk in run_ids]
    for run in runs:
        table.add_run(run, predict)
    table.add_uploads()
    result = {"release": release.pk, "split": split, "skipped": table.skipped} | table.analyse(runs)
    english = [run for run in runs if run.english and not run.blind]
    if translate_test and table.main.against != SOURCE:
        result |= round_trip.begin(context, table.main, english)
    return result


class _Table:
    def __init__(self, context: JobContext, main: Exam) -> None:
        self.context, self.main = context, main
        self.skipped: list[str] = []
        self.exam = cache(lambda text: main if text == main.against else main.same_items(text))

    def add(
        self, against: str, system: str, entry: Callable[[], Entry], inflect: bool = False
    ) -> None:
        exam, name = self.exam(against), system_name(system, inflect)
        if exam.has(name):
            return
        try:
            score = exam.mark(self.context, entry(), inflect)
        except Refused as cause:  # it is no reason to go without the other rows
            self.skipped.append(f"No row for {name} against {against}. {cause}")
            self.context.log(self.skipped[-1])
        else:
            self.context.log(f"{name} against {against}: {score.accuracy:.1%} of {score.total:,}")

    def add_run(self, run: Run, predict: Predict) -> None:
        against = SOURCE if run.english else SILVER if self.main.items == SILVER else GOLD
        entry = cache(lambda: entries.from_run(run, self.exam(against), predict))
        self.add(against, run.name, entry)
        if against == GOLD and not run.blind:
            self.add(SILVER, run.name, entry)
            if self.context.project.answer_forms.grammar.inflects:
                self.add(GOLD, run.name, entry, inflect=True)

    def add_uploads(self) -> None:
        uploads = Score.objects.filter(
            release__project=self.context.project, split=self.main.split, kind=Score.Kind.UPLOAD
        )
        newest = {(s.system, s.against == SOURCE): s for s in uploads.order_by("pk")}
        for score in newest.values():
            against = SOURCE if score.against == SOURCE else self.main.against
            name = score.system.removesuffix(system_name("", score.inflected))
            file = score.folder / UPLOAD
            entry = partial(entries.from_file, file, name, self.exam(against), self.context)
            self.add(against, name, entry, score.inflected)

    def analyse(self, runs: Sequence[Run]) -> dict[str, int]:
        """Draw an error analysis of the newest run that sees and reads the translation."""
        main = self.main
        scores = main.release.scores.filter(
            split=main.split, items=main.items, against=main.against, kind=Score.Kind.RUN
        ).filter(run__in=runs, run__blind=False, run__english=False, inflected=False)
        score = scores.order_by("run", "pk").last()
        return {"analysis": draw_analysis(score).pk} if score else {}
