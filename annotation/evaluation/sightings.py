"""Keeping a model's answers from leaking into the test set through people who have seen them."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.evaluation.exams import read_outcomes
from annotation.models import Lease, Project, Score, SplitRole, User
from annotation.models.analyses import Sighting
from annotation.review.cards import Card, item_cards


def reveal(project: Project, question_ids: Iterable[str], viewer: User) -> dict[str, Card]:
    """The items whose predictions `viewer` may be shown: all but test items that they hold."""
    tests = set(project.splits.filter(role=SplitRole.TEST).values_list("name", flat=True))
    holding = _held_tests(viewer).filter(item=OuterRef("pk"))
    shown: dict[str, Card] = {}
    for some in chunks(question_ids, 500):
        free = project.items.filter(~Exists(holding), question_id__among=some)
        cards = item_cards(project, list(free.values_list("pk", flat=True)), viewer)
        seen = [_sighting(card, viewer) for card in cards if card.split in tests]
        Sighting.objects.bulk_create(seen, ignore_conflicts=True)
        shown |= {card.text.question_id: card for card in cards}
    return shown


def note_download(score: Score, viewer: User) -> None:
    """A file of answers must be whole, so it is refused while they hold one of its test items."""
    project = score.release.project
    if not project.splits.filter(name=score.split, role=SplitRole.TEST).exists():
        return
    answered = [each.question_id for each in read_outcomes(score) if each.given is not None]
    held = _held_tests(viewer).filter(item__project=project)
    if not set(held.values_list("item__question_id", flat=True)).isdisjoint(answered):
        raise Refused(
            "You are reviewing some of these test items, so you may not see answers to them. "
            "Close the review screen, and try again in ten minutes."
        )
    for some in chunks(answered, 5000):  # so that their cards do not pile up
        reveal(project, some, viewer)


def _held_tests(viewer: User) -> QuerySet[Lease]:
    return viewer.leases.filter(
        skipped=False, expires_at__gt=timezone.now(), item__split__role=SplitRole.TEST
    )


def _sighting(card: Card, viewer: User) -> Sighting:
    text = card.text
    question, answer = text.revised_question, text.revised_answer
    if not text.revision_id:
        question, answer = text.silver_question, text.silver_answer
    return Sighting(item_id=text.pk, user=viewer, question=question or "", answer=answer or "")
