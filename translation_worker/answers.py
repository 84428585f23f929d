"""Asks for an answer in the context of its question, and takes it out of the model's output."""

import re

from annotation.faults import is_empty, loops, words
from annotation.language.phrases import holds, is_unspaced
from translation_worker.prompts import Prompt, tidy

STRAY = ' .,:;!-"\u2013—…«»“”„「」\u060c\u061b\u06d4\u0964\u3001\u3002\uff01\uff0c\uff1a'
DOTLESS_I = "\u0131"
SENTENCE_BREAK = re.compile(r"[?\u061f\uff1f\u06d4\u0964\u3002\uff01]|[.!:;] | - ")


def in_context(question: str, answer: str, translated_question: str) -> Prompt:
    """Join them like a line of subtitles. Once past the dash, a model cannot drop the answer."""
    return Prompt(f"{question} - {answer}.", start=f"{translated_question} -")


def extract(english: str, output: str, *, spare_words: int = 0) -> str:
    """The bare answer, or "" if the output is empty, loops or is a whole sentence."""
    answer = output.strip(STRAY)
    too_long = _count_words(answer) > 2 * len(words(english)) + spare_words
    breaks = SENTENCE_BREAK.search(answer) and not SENTENCE_BREAK.search(english)
    return "" if is_empty(answer) or loops(english, answer) or too_long or breaks else answer


def _count_words(answer: str) -> int:
    """Without the links of a compound, as in "barca a vela". "È un gatto" is none."""
    found = words(answer)
    compound = len(found) > 2 and len(found[0]) > 2 and found[0].isalpha()
    return len(found) - (compound and any(len(word) <= 2 for word in found[1:-1]))


def repeats_question(english_question: str, english: str, question: str, answer: str) -> bool:
    """Whether it took words from its question, though the English answer has none of them."""
    if set(words(english)) & set(words(english_question)):
        return False
    own, asked = words(answer), words(question)
    if is_unspaced(answer):
        return any(len(part) > 3 and part in answer for part in asked)
    # A short word, such as an article, may be in both by chance.
    return set(own) <= set(asked) or any(len(word) > 3 and word in asked for word in own)


def without_sentence_capital(
    english: str, answer: str, translated_question: str, *, capitalised_nouns: bool
) -> str:
    """Keep an opening capital only if the word would have it in the middle of a sentence."""
    acronym = any(letter.isupper() for letter in answer.partition(" ")[0][1:])
    if not answer or acronym or english[:1].isupper():
        return answer
    lowered = tidy(_small(answer[0], answer + translated_question) + answer[1:])
    if capitalised_nouns and not holds(translated_question, lowered):
        return answer
    return lowered


def _small(capital: str, context: str) -> str:
    """A language with a dotless i, such as Turkish, pairs İ with i and I with that."""
    if capital == "I" and DOTLESS_I in context:
        return DOTLESS_I
    return capital.lower()[0]
