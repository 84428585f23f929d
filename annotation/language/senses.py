"""What an answer rule says: a label for each sense of an English answer, and one for the rest."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import regex

from annotation.language.folding import fold
from annotation.language.phrases import whole_words

VARIANTS = "variants"
WAYS = {
    "form": "Translated form",
    "type": "Question type",
    "words": "Words in the question",
    "items": "Chosen items",
    VARIANTS: "Spellings and inflections of the label",
}


class Use(NamedTuple):
    """One translation of an English answer. The last three fields need its item."""

    form: str
    plain: str  # the form's canonical spelling
    question_id: str = ""
    type: str = ""
    questions: str = ""  # the English one and the translated one


@dataclass(frozen=True)
class Sense:
    by: str
    values: tuple[str, ...]
    canonical: str

    def covers(self, use: Use) -> bool:
        if self.by == VARIANTS:
            return use.plain == self.canonical
        if self.by == "words":
            return bool(self._words.search(fold(use.questions)))
        value = {"form": use.form, "type": use.type, "items": use.question_id}[self.by]
        return value.strip() in self._values

    @cached_property
    def _values(self) -> frozenset[str]:
        return frozenset(self.values)

    @cached_property
    def _words(self) -> regex.Pattern[str]:
        # Where there are no capitals, articles and endings are often part of the written word.
        return regex.compile(
            "|".join(
                whole_words(regex.escape(word))
                if word != word.upper() or word.isascii()
                else regex.escape(word)
                for word in map(fold, self.values)
            )
        )


@dataclass(frozen=True)
class Rule:
    """With no `canonical`, what no sense covers stays as it was translated."""

    canonical: str = ""
    senses: tuple[Sense, ...] = ()

    @property
    def labels(self) -> set[str]:
        return {self.canonical, *(sense.canonical for sense in self.senses)} - {""}

    @property
    def needs_items(self) -> bool:
        return any(sense.by not in ("form", VARIANTS) for sense in self.senses)

    @property
    def is_automatic(self) -> bool:
        return not self.canonical and {sense.by for sense in self.senses} == {VARIANTS}

    def sense_of(self, use: Use) -> Sense | None:
        """A chosen item is an exception to the other senses. Among those, the first one wins."""
        covering = [sense for sense in self.senses if sense.covers(use)]
        return min(covering, key=lambda sense: sense.by != "items", default=None)

    def label(self, use: Use) -> str:
        sense = self.sense_of(use) if self.senses else None
        return sense.canonical if sense else self.canonical or use.form

    def __str__(self) -> str:
        parts = [
            f"{sense.canonical} ({sense.by}{': ' * bool(sense.values)}{', '.join(sense.values)})"
            for sense in self.senses
        ]
        if self.canonical:
            parts.append(f"otherwise {self.canonical}" if parts else self.canonical)
        return "; ".join(parts) or "as translated"
