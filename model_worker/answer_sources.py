"""Answers that need no model: a predictions file, or a baseline."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from annotation.errors import Refused
from annotation.formats.files import open_input
from annotation.formats.gqa import parse_prediction
from annotation.formats.json_records import read_records
from annotation.progress import Progress
from model_worker.examples import Example


def answers_from_file(
    path: Path, references: Sequence[Example], progress: Progress
) -> dict[str, str]:
    wanted = {each.question_id for each in references}
    answers: dict[str, str] = {}
    with open_input(path, progress) as stream:
        for number, (question_id, answer) in read_records(stream, parse_prediction):
            if question_id in answers:
                raise Refused(f"record {number:,}: question {question_id} is answered twice")
            if question_id in wanted:
                answers[question_id] = answer
        if not answers:
            raise Refused("it answers none of the questions being scored")
    return answers


def baseline_answers(
    baseline: str, counts: Counter[str], references: Sequence[Example]
) -> dict[str, str]:
    vocabulary = sorted(counts)
    if baseline == "majority":
        vocabulary = [max(vocabulary, key=counts.__getitem__)]
    draw = random.Random(0)
    return {each.question_id: draw.choice(vocabulary) for each in references}
