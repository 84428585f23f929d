"""Earlier corrections, offered on the items that they fit."""

from collections.abc import Mapping, Sequence

from annotation.corrections.lessons import lessons_of
from annotation.language.memory import Offer
from annotation.models import Project, Source
from annotation.storage.texts import ItemText


def offers_for(project: Project, shown: Sequence[tuple[ItemText, str, str]]) -> list[list[Offer]]:
    """For each item, given the question and answer on show. A person's text gets none."""
    if not shown:
        return []
    with lessons_of(project) as lessons:
        return [
            lessons.offers(text.pk, text.split_id, text.source_question, text.source_answer, *both)
            if text.source_question and text.source_answer is not None and not text.revision_id
            else []
            for text, *both in shown
        ]


def offers_in_hand(project: Project, hand: Mapping[str, tuple[str, str]]) -> dict[str, list[Offer]]:
    """By question id, given the machine question and answer on show. Unknown ids are left out."""
    sources = Source.objects.filter(item__project=project, item__question_id__in=hand)
    rows = list(
        sources.values_list("item__question_id", "item", "item__split", "question", "answer")
    )
    with lessons_of(project) as lessons:
        return {
            name: lessons.offers(item, split, question, answer, *hand[name])
            for name, item, split, question, answer in rows
        }
