"""Running a language's checks."""

from collections.abc import Iterable

from annotation.faults import is_empty
from annotation.language import locale_of
from annotation.language.checks import answers, consistency, meaning, text
from annotation.language.checks.base import Conventions, Finding, Pair, Term
from annotation.language.checks.words import WORDS, Words
from annotation.language.grammar import grammar_for
from annotation.language.italian import checks as italian

GENERAL = [*text.CHECKS, *meaning.CHECKS, *answers.CHECKS, *consistency.CHECKS]
OWN = {"it": (italian.WORDS, italian.CHECKS)}


class Checker:
    def __init__(self, language: str, yes: str, no: str, glossary: Iterable[Term] = ()) -> None:
        code = locale_of(language).language
        words, own = OWN.get(code) or (WORDS.get(code, Words()), [])
        self.checks = [*GENERAL, *own]
        terms = consistency.by_first_word(glossary)
        self.conventions = Conventions(yes, no, grammar_for(language), words, terms)

    def findings(self, pair: Pair) -> list[Finding]:
        found = [
            Finding(check.id, *flaw)
            for check in self.checks
            for flaw in check.find(pair, self.conventions)
        ]
        if not found:
            return found
        # An empty field lacks everything, which need not be listed.
        blank = {field for field, _, text in pair.fields() if is_empty(text)}
        return [each for each in found if each.field not in blank or each.check == text.empty.id]
