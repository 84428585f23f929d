"""The class of a wrong answer, where it follows from the texts alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum

from annotation.evaluation.metrics import Outcome
from annotation.formats.release import ReleasedItem
from annotation.language import english
from annotation.language.answers import AnswerForms
from annotation.language.folding import fold

PLACES = {
    "left",
    "right",
    "top",
    "bottom",
    "above",
    "below",
    "behind",
    "front",
    "in front",
    "under",
}


class Class(StrEnum):
    OBJECT = "Wrong object"
    ATTRIBUTE = "Wrong attribute or action"
    RELATION = "Wrong relation"
    SYNONYM = "Synonym or hypernym"
    INFLECTION = "Inflection"
    TRANSLATION = "Translation"


class Suggester:
    def __init__(self, items: Iterable[ReleasedItem], forms: AnswerForms, in_english: bool) -> None:
        self.forms, self.in_english = forms, in_english
        self.english: dict[str, str] = {}  # by question id
        self.corrected: dict[str, set[str]] = {}  # the machine's answers, where gold has another
        self.meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for item in items:
            machine = {text["answer"] for text in (item["machine"], item["normalised"]) if text}
            if gold := item["gold"]:
                self.corrected[item["question_id"]] = machine - {gold["answer"]}
            if source := item["source"]:
                self.english[item["question_id"]] = source["answer"]
                for answer in {*machine, item["canonical"] or ""} - {""}:
                    self.meanings[answer][source["answer"]] += 1

    def __call__(self, wrong: Outcome) -> tuple[Class | None, str]:
        """A class and the reason for it, or None if only the photo can tell."""
        if wrong.given is None:
            return None, ""
        if self.in_english:
            return _by_english(wrong.expected, wrong.given)
        meant = self.english.get(wrong.question_id, "")
        labels = {
            fold(self.forms.canonical(each, meant, wrong.question))
            for each in (wrong.expected, wrong.given)
        }
        if len(labels) == 1:
            return Class.INFLECTION, "Two forms of one word"
        if wrong.given in self.corrected.get(wrong.question_id, ()):
            return Class.TRANSLATION, "The machine translation that a person corrected"
        if not (meant and (meanings := self.meanings.get(wrong.given))):
            return None, ""
        [(usual, _)] = meanings.most_common(1)
        if usual == meant:
            return Class.SYNONYM, f"Both translate “{meant}”"
        return _by_english(meant, usual)


def _by_english(meant: str, said: str) -> tuple[Class | None, str]:
    both, reason = {meant, said}, f"“{said}” for “{meant}”"
    if both & {"yes", "no"} or len(both) == 1:
        return None, ""
    if english.number_pairs(both):
        return Class.INFLECTION, reason
    if both <= PLACES:
        return Class.RELATION, reason
    described = [english.is_adjective(each) or english.is_action(each) for each in both]
    if all(described):
        return Class.ATTRIBUTE, reason
    if meant.split()[-1:] == said.split()[-1:] and len(meant.split()) != len(said.split()):
        return Class.SYNONYM, reason  # "table" for "coffee table"
    return None, ""
