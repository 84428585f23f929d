"""What vaglio asks of a language's grammar. The base class serves a language that has no module."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Proposal(NamedTuple):
    canonical: str
    reason: str


class Agreement(NamedTuple):
    answer: str  # as it was given, unless `noun` settles another form
    forms: tuple[str, ...]  # every inflection, the canonical one first; empty if it has none
    noun: str = ""  # the words of the question that settle the form


class Grammar:
    """`english` is the answer that was translated, where it is known."""

    def canonical(self, answer: str, english: str = "", question: str = "") -> str:
        """Only what needs no judgement: case, punctuation, articles and an adjective's ending."""
        return " ".join(answer.split())

    def propose(
        self, english: str, counts: Mapping[str, int], questions: Sequence[str] = ()
    ) -> Proposal:
        """One label for a cluster, from its forms' counts and a few translated questions."""
        return Proposal(self.canonical(max(counts, key=counts.__getitem__)), "The most frequent")

    def lost_plural(self, english: str, answer: str) -> bool:
        """Whether a plural English noun plainly became a singular."""
        return False

    def agree(self, question: str, answer: str, english: str = "") -> Agreement:
        """The form of the answer, in whatever form it is given, that agrees with the question."""
        return Agreement(answer, ())


def grammar_for(language: str) -> Grammar:
    return Grammar()
