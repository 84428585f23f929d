"""Italian answers: their labels, and their agreement with the question."""

from collections.abc import Mapping, Sequence

from annotation.language.grammar import Agreement, Grammar, Proposal
from annotation.language.italian import proposals
from annotation.language.italian.labels import as_adjective, label_of
from annotation.language.italian.questions import Asks, read
from annotation.language.italian.spelling import tidy


class Italian(Grammar):
    def canonical(self, answer: str, english: str = "", question: str = "") -> str:
        return label_of(answer, english, question)

    def propose(
        self, english: str, counts: Mapping[str, int], questions: Sequence[str] = ()
    ) -> Proposal:
        return proposals.propose(english, counts, questions)

    def lost_plural(self, english: str, answer: str) -> bool:
        return proposals.lost_plural(english, answer)

    def agree(self, question: str, answer: str, english: str = "") -> Agreement:
        text = tidy(answer, english)
        found = as_adjective(text, english, question)
        if not found or len(set(found.forms)) == 1:
            return Agreement(answer, ())
        # Offer no form that would be read back as a noun, and so get another label.
        forms = tuple(f for f in dict.fromkeys(found.forms) if as_adjective(f, english, question))
        asks, subject = read(question)
        if subject and (found.posture or asks in (Asks.QUALITY, Asks.CHOICE)):
            agreeing, *others = {found.forms[form] for form in subject.forms}
            if not others and agreeing in forms:
                return Agreement(answer if agreeing == text else agreeing, forms, subject.words)
        return Agreement(answer, forms)
