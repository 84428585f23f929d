"""Italian answers: their labels, and their agreement with the question."""

from collections.abc import Mapping, Sequence

from annotation.language.grammar import Agreement, Grammar, Proposal
from annotation.language.italian import agreement, checks, proposals
from annotation.language.italian.labels import label_of


class Italian(Grammar):
    words = checks.WORDS
    checks = checks.CHECKS

    def canonical(self, answer: str, english: str = "", question: str = "") -> str:
        return label_of(answer, english, question)

    def propose(
        self, english: str, counts: Mapping[str, int], questions: Sequence[str] = ()
    ) -> Proposal:
        return proposals.propose(english, counts, questions)

    def lost_plural(self, english: str, answer: str) -> bool:
        return proposals.lost_plural(english, answer)

    def agree(self, question: str, answer: str, english: str = "") -> Agreement:
        return agreement.agree(question, answer, english)


GRAMMAR = Italian()
