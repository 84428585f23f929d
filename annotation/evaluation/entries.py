"""Where answers come from: a run, a predictions file or a baseline."""

import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from annotation.errors import Refused
from annotation.evaluation.examples import Example
from annotation.evaluation.exams import Entry, Exam
from annotation.evaluation.origins import features_of
from annotation.evaluation.release_data import answer_counts
from annotation.formats.feature_store import FeatureStore
from annotation.formats.files import open_input
from annotation.formats.gqa import parse_prediction
from annotation.formats.json_records import read_records
from annotation.models import Run, Score, SplitRole
from annotation.progress import Progress

SAW_SPLIT = "The run saw this split in training, so this is no test."
IN_ENGLISH = "Some of its answers are in English. If all are, score it against the source."

Predict = Callable[[Run, Sequence[Example], FeatureStore], list[str]]  # a worker's


def from_run(run: Run, exam: Exam, predict: Predict, asked: list[Example] | None = None) -> Entry:
    """`asked` replaces the exam's own wording of its questions."""
    asked = exam.questions if asked is None else asked
    sets = list(exam.release.feature_sets.all())
    features = features_of(sets, run.feature_origin)
    visible = [each for each in asked if run.blind or each.image_id in features]
    if asked and not visible:
        others = ", ".join(sorted({each.origin for each in sets} - {run.feature_origin}))
        raise Refused(
            f"None of these questions' photos has region features from {run.feature_origin}, "
            f"which run {run.pk} learnt. "
            + (f"It cannot read those from {others}." if others else "Import them first.")
        )
    notes = []
    if len(visible) < len(asked):
        notes.append(f"Some photos have no region features from {run.feature_origin}.")
    if exam.split in run.seen_splits:
        notes.append(SAW_SPLIT)
    if run.english != (exam.against == Score.Against.SOURCE):
        notes.append(f"The run learnt {'English' if run.english else 'the translation'} only.")
    given = predict(run, visible, features)
    answers = {each.question_id: answer for each, answer in zip(visible, given, strict=True)}
    vocabulary = json.loads((run.folder / "answers.json").read_bytes())
    return Entry(run.name, Score.Kind.RUN, answers, notes, run, vocabulary)


def from_file(path: Path, name: str, exam: Exam, progress: Progress) -> Entry:
    wanted = {each.question_id for each in exam.questions}
    answers: dict[str, str] = {}
    with open_input(path, progress) as stream:
        for number, (question_id, answer) in read_records(stream, parse_prediction):
            if question_id in answers:
                raise Refused(f"record {number:,}: question {question_id} is answered twice")
            if question_id in wanted:
                answers[question_id] = answer
        if not answers:
            raise Refused("it answers none of the questions being scored")
    # Told by the commonest of all answers, where the right ones have another word for it.
    given, right = set(answers.values()), {each.answer for each in exam.questions}
    english = exam.against != Score.Against.SOURCE and "yes" in given - right
    return Entry(name, Score.Kind.UPLOAD, answers, [IN_ENGLISH] if english else [], upload=path)


def from_baseline(baseline: str, exam: Exam) -> Entry:
    splits = exam.release.manifest["splits"]
    training = [name for name in splits if splits[name]["role"] == SplitRole.TRAINING]
    counts = answer_counts(exam.release.folder, training, exam.against == Score.Against.SOURCE)
    note = f"The baseline's answers come from {', '.join(training)}."
    if not counts:
        counts = Counter(each.answer for each in exam.questions)
        note = f"With no training split, the baseline's answers come from {exam.split} itself."
    vocabulary = sorted(counts)
    if baseline == Score.Kind.MAJORITY:
        vocabulary = [max(vocabulary, key=counts.__getitem__)]
    draw = random.Random(0)
    answers = {each.question_id: draw.choice(vocabulary) for each in exam.questions}
    return Entry(f"{baseline} baseline", baseline, answers, [note], vocabulary=vocabulary)
