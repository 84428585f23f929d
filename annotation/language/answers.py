"""An answer's canonical form, which is the classifier's label."""

from functools import lru_cache

from annotation.language.folding import fold, same_word
from annotation.language.grammar import grammar_for


class AnswerForms:
    """A language's grammar, together with a project's words for yes and no."""

    def __init__(self, language: str, yes: str, no: str) -> None:
        self.grammar = grammar_for(language)
        self.fixed = {"yes": yes, "no": no}
        self._spellings = {fold(word): word for word in (yes, no) if word}

    def canonical(self, answer: str, english: str = "", question: str = "") -> str:
        """An ending, a stray capital or another spelling of yes must not make a new class."""
        label = self.grammar.canonical(answer, english, question)
        word = self._spellings.get(fold(label))
        return word if word and same_word(word, label) else label

    def disagrees(self, question: str, answer: str, english: str = "") -> bool:
        agreed = self.grammar.agree(question, answer, english)
        right = (agreed.answer, *agreed.also_right)
        return bool(agreed.noun) and fold(answer.strip()) not in map(fold, right)


answer_forms = lru_cache(maxsize=64)(AnswerForms)
