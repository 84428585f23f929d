"""Making many answers agree with their questions."""

from collections.abc import Iterable, Iterator, Mapping

from annotation.errors import Refused
from annotation.formats.text import clean_text
from annotation.language import language_name, language_tag
from annotation.language.grammar import Agreement, Grammar, grammar_for


def inflecting_grammar(language: str) -> Grammar:
    grammar = grammar_for(language_tag(language))
    if not grammar.inflects:
        raise Refused(f"vaglio has no grammar for {language_name(language)}, so it cannot inflect.")
    return grammar


def checked_pair(record: object) -> dict[str, str]:
    if not isinstance(record, Mapping):
        raise Refused("it is not an object with a question and an answer")
    fields = {str(name).lower(): value for name, value in record.items()}
    return {name: clean_text(fields.get(name), f"the {name}") for name in ("question", "answer")}


def inflect(language: str, pairs: Iterable[Mapping[str, str]]) -> Iterator[Agreement]:
    agree = inflecting_grammar(language).agree
    return (agree(**checked_pair(pair)) for pair in pairs)
