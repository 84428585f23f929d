"""The questions that a system is scored on, and the score that it gets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from shutil import copyfile, rmtree
from typing import Self

import orjson

from annotation.durable import move_into_place
from annotation.errors import Refused
from annotation.evaluation import metrics
from annotation.evaluation.examples import Example
from annotation.evaluation.metrics import Outcome
from annotation.evaluation.model_card import write_card
from annotation.evaluation.release_data import Selection, references
from annotation.jobs.context import JobContext
from annotation.models import Release, Run, Score

OUTCOMES, UPLOAD = "outcomes.json", "upload"


@dataclass(frozen=True)
class Entry:
    """One system's answers, by question id."""

    system: str
    kind: str
    answers: Mapping[str, str]
    notes: list[str] = field(default_factory=list)
    run: Run | None = None
    vocabulary: Collection[str] | None = None
    upload: Path | None = None  # kept, to be scored again on later releases


@dataclass(frozen=True)
class Exam:
    release: Release
    split: str
    against: str
    items: str
    selection: Selection

    @classmethod
    def best(cls, release: Release, split: str, against: str | None = None) -> Self:
        """Unless told otherwise, the best text that the split has. Gold must be from a sample."""
        for text in [against] if against else Score.Against.values:
            selection = references(release.folder, split, text, text)
            if against == Score.Against.GOLD and not selection.examples:
                selection = references(release.folder, split, text, text, sampled_only=False)
            if selection.examples:
                return cls(release, split, text, text, selection)
        raise _nothing_to_score(split, against or "text", selection)

    def same_items(self, against: str) -> "Exam":
        """It may have no questions, where these items lack that text."""
        folder, sampled = self.release.folder, self.selection.sampled
        selection = references(folder, self.split, against, self.items, sampled)
        return Exam(self.release, self.split, against, self.items, selection)

    @property
    def questions(self) -> list[Example]:
        if not self.selection.examples:
            raise _nothing_to_score(self.split, self.against, self.selection)
        return self.selection.examples

    def has(self, system: str) -> bool:
        where = {"split": self.split, "against": self.against, "items": self.items}
        return self.release.scores.filter(**where, system=system, sampled=True).exists()

    def mark(self, context: JobContext, entry: Entry, inflect: bool = False) -> Score:
        agree = cache(context.project.answer_forms.grammar.agree)

        def spoken(question: str, answer: str | None) -> str | None:
            return agree(question, answer).answer if inflect and answer else answer

        outcomes = [
            Outcome(*each, spoken(each.question, entry.answers.get(each.question_id)))
            for each in self.questions
        ]
        notes = self.selection.notes() + entry.notes
        if unanswered := sum(each.given is None for each in outcomes):
            notes.append(f"{unanswered:,} questions got no answer and count as wrong.")
        ceiling = None
        if known := set(entry.vocabulary or ()):
            reachable = 0
            for each in outcomes:
                forms = agree(each.question, each.expected).forms if inflect else ()
                labels = known & {each.expected, *forms}
                reachable += each.right or any(
                    spoken(each.question, label) == each.expected for label in labels
                )
            ceiling = reachable / len(outcomes)

        folder = context.scratch / "score"
        rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / OUTCOMES).write_bytes(orjson.dumps([tuple(each) for each in outcomes]))
        if entry.upload:
            copyfile(entry.upload, folder / UPLOAD)
        with context.committing():
            score = Score.objects.create(
                release=self.release,
                job=context.job,
                run=entry.run,
                kind=entry.kind,
                system=system_name(entry.system, inflect),
                inflected=inflect,
                split=self.split,
                against=self.against,
                items=self.items,
                sampled=self.selection.sampled,
                ceiling=ceiling,
                by_type=metrics.by_type(outcomes, self.selection.types),
                notes=notes,
                **metrics.accuracy(outcomes)._asdict(),
            )
            move_into_place(folder, score.folder)
            if entry.run:
                write_card(entry.run)
        return score


def system_name(system: str, inflected: bool) -> str:
    return system + ", inflected" * inflected


def read_outcomes(score: Score) -> list[Outcome]:
    return [Outcome(*each) for each in orjson.loads((score.folder / OUTCOMES).read_bytes())]


def _nothing_to_score(split: str, text: str, selection: Selection) -> Refused:
    cause = " ".join(selection.notes())
    return Refused(f"Split {split} has no {text} to score against. {cause}".strip())
