"""Running a language's checks."""

from collections.abc import Iterable

from annotation.faults import is_empty
from annotation.language.checks import answers, consistency, meaning, text
from annotation.language.checks.base import ANSWER, Conventions, Finding, Pair, Term
from annotation.language.grammar import grammar_for

GENERAL = [*text.CHECKS, *meaning.CHECKS, *answers.CHECKS, *consistency.CHECKS]


class Checker:
    def __init__(self, language: str, yes: str, no: str, glossary: Iterable[Term] = ()) -> None:
        grammar = grammar_for(language)
        self.checks = [*GENERAL, *grammar.checks]
        terms = consistency.by_first_word(glossary)
        self.conventions = Conventions(yes, no, grammar, grammar.words, terms)

    def findings(self, pair: Pair) -> list[Finding]:
        found = [
            Finding(check.id, *flaw)
            for check in self.checks
            for flaw in check.find(pair, self.conventions)
        ]
        if not found:
            return found
        # An empty field lacks everything, which need not be listed. So does an English answer.
        only = {field: text.empty.id for field, _, written in pair.fields() if is_empty(written)}
        if (text.untranslated.id, ANSWER) in (each[:2] for each in found):
            only[ANSWER] = text.untranslated.id
        return [each for each in found if only.get(each.field, each.check) == each.check]
