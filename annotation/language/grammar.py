"""What vaglio asks of a language's grammar. The base class serves a language that has no module."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, NamedTuple

from annotation.language import grammars
from annotation.language.checks.words import Words
from annotation.language.punctuation import trim

if TYPE_CHECKING:
    from annotation.language.checks.base import Check


class Proposal(NamedTuple):
    canonical: str
    reason: str


class Agreement(NamedTuple):
    answer: str  # as it was given, unless `noun` settles another form
    forms: tuple[str, ...]  # every inflection, the canonical one first; empty if it has none
    noun: str = ""  # the words of the question that settle the form
    also_right: tuple[str, ...] = ()  # other forms that would be no mistake


class Grammar:
    """`english` is the answer that was translated, where it is known."""

    words = Words()  # what the general checks look for
    checks: Sequence["Check"] = ()  # the language's own

    @property
    def inflects(self) -> bool:
        return type(self).agree is not Grammar.agree

    def canonical(self, answer: str, english: str = "", question: str = "") -> str:
        """Only what needs no judgement: case, punctuation, articles and an adjective's ending."""
        return trim(answer)

    def propose(
        self, english: str, counts: Mapping[str, int], questions: Sequence[str] = ()
    ) -> Proposal:
        """One label for a cluster, from its forms' counts and a few translated questions."""
        spellings: dict[str, Counter[str]] = {}
        for form, count in sorted(counts.items()):
            label = self.canonical(form, english)
            spellings.setdefault(label.lower(), Counter())[label] += count
        commonest = max(spellings.values(), key=Counter.total)
        reason = "The most frequent translation" if len(spellings) > 1 else "The only translation"
        if len(commonest) > 1 or not commonest.keys() <= counts.keys():
            reason += ", apart from case and punctuation"
        return Proposal(commonest.most_common(1)[0][0], reason)

    def lost_plural(self, english: str, answer: str) -> bool:
        """Whether a plural English noun plainly became a singular."""
        return False

    def agree(self, question: str, answer: str, english: str = "") -> Agreement:
        """The form of the answer, in whatever form it is given, that agrees with the question."""
        return Agreement(answer, ())


@cache
def grammar_for(language: str) -> Grammar:
    code = language.lower().replace("_", "-").partition("-")[0]
    known = {module.name for module in iter_modules(grammars.__path__)}
    return import_module(f"{grammars.__name__}.{code}").GRAMMAR if code in known else Grammar()
