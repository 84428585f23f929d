"""Keeping a model's answers from leaking into the test set through people who have seen them."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef
from django.utils import timezone

from annotation.cards import Card, item_cards
from annotation.chunking import chunks
from annotation.models import Lease, Project, SplitRole, User
from annotation.models.analyses import Sighting


def reveal(project: Project, question_ids: Iterable[str], viewer: User) -> dict[str, Card]:
    """The items whose predictions `viewer` may be shown: all but test items that they hold."""
    tests = set(project.splits.filter(role=SplitRole.TEST).values_list("name", flat=True))
    holding = Lease.objects.filter(
        item=OuterRef("pk"), user=viewer, skipped=False, expires_at__gt=timezone.now()
    ).filter(item__split__role=SplitRole.TEST)
    shown: dict[str, Card] = {}
    for some in chunks(question_ids, 500):
        free = project.items.filter(~Exists(holding), question_id__in=some)
        cards = item_cards(project, list(free.values_list("pk", flat=True)), viewer)
        seen = [_sighting(card, viewer) for card in cards if card.split in tests]
        Sighting.objects.bulk_create(seen, ignore_conflicts=True)
        shown |= {card.text.question_id: card for card in cards}
    return shown


def _sighting(card: Card, viewer: User) -> Sighting:
    text = card.text
    question, answer = text.revised_question, text.revised_answer
    if not text.revision_id:
        question, answer = text.silver_question, text.silver_answer
    return Sighting(item_id=text.pk, user=viewer, question=question or "", answer=answer or "")
