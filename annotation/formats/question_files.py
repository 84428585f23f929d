"""A file of questions, in any format that can be imported."""

from collections.abc import Iterator
from pathlib import Path

from annotation.formats.files import open_input
from annotation.formats.gqa import Question, parse_question
from annotation.formats.json_records import read_records
from annotation.progress import Progress


def read_questions(path: Path, progress: Progress) -> Iterator[tuple[int, Question]]:
    """Each question, with the number by which a message names it."""
    with open_input(path, progress) as stream:
        yield from read_records(stream, parse_question)
