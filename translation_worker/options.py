"""Finds the answer to an either/or question among the words of the translated question."""

import re
from difflib import SequenceMatcher

from annotation.faults import words

# Not \w, which would cut words at the vowel signs of Indic scripts.
WORD = re.compile("[^\\s.,:;!?\"'()\u2019\u00ab\u00bb\u201c\u201d\u201e\u00bf\u061f\u060c\u0964]+")
ALIKE, LEAD = 0.7, 0.1
BLANK = "X"


def is_option(question: str, answer: str) -> bool:
    return "or" in words(question) and bool(_occurrences(answer).search(question))


def similar_wording(answer: str, translated_question: str) -> str:
    """The question's words for the answer, perhaps inflected; "" if none stand out."""
    wanted = WORD.findall(answer.casefold())
    found = list(WORD.finditer(translated_question))
    spans = {
        range(first, first + size): _likeness(
            wanted, [w[0].casefold() for w in found[first:][:size]]
        )
        for size in range(1, len(wanted) + 2)
        for first in range(len(found) - size + 1)
    }
    if not spans or spans[best := max(spans, key=spans.__getitem__)] < ALIKE:
        return ""
    # The other option may be nearly as like it: "short sleeves or long sleeves".
    rivals = [likeness for span, likeness in spans.items() if not set(span) & set(best)]
    if spans[best] < 1 and spans[best] - max(rivals, default=0) < LEAD:
        return ""
    return translated_question[found[best[0]].start() : found[best[-1]].end()]


def blanked(question: str, answer: str) -> str:
    """The question with a placeholder for the option. Its translation shows where that stands."""
    occurrences = _occurrences(answer)
    return occurrences.sub(BLANK, question) if len(occurrences.findall(question)) == 1 else ""


def wording_at_blank(english: str, translated_question: str, translated_blanked: str) -> str:
    """The words whose place the placeholder took, if all the others stayed as they were."""
    found, others = list(WORD.finditer(translated_question)), WORD.findall(translated_blanked)
    if others.count(BLANK) != 1:
        return ""
    first, texts = others.index(BLANK), [word[0] for word in found]
    end = len(found) - len(others) + first + 1
    # A word at the start has the sentence's capital.
    fits = first > 0 and 0 < end - first <= len(words(english))
    if not fits or [*texts[:first], BLANK, *texts[end:]] != others:
        return ""
    return translated_question[found[first].start() : found[end - 1].end()]


def _likeness(wanted: list[str], span: list[str]) -> float:
    if len(wanted) == len(span):
        # Word by word, or "dark blue" would pass for "light blue".
        return min(SequenceMatcher(None, a, b).ratio() for a, b in zip(wanted, span, strict=True))
    # A compound may be written as one word or as several.
    same = "".join(wanted).replace("-", "") == "".join(span).replace("-", "")
    return float(same and min(map(len, span)) > 1)


def _occurrences(answer: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(answer)}(?![\w-])", re.IGNORECASE)
