"""What follows for someone who has seen a model's answer to a test item."""

from django.db.models import Exists, OuterRef

from annotation.models import FlagReason, Revision, User, Verdict
from annotation.models.analyses import Sighting

COMMENT = "Changed by someone who had seen a model's answer."


def seen_by(user: User) -> Exists:
    """For a query of items: those that the review queue must not give this person."""
    return Exists(Sighting.objects.filter(item=OuterRef("pk"), user=user))


def refer_if_tainted(revision: Revision) -> None:
    """Turn their change into a flag that carries the new text, for a reviewer to decide."""
    seen = Sighting.objects.filter(item=revision.item, user=revision.author).first()
    changed = seen and revision.text != (seen.question.strip(), seen.answer.strip())
    if changed and revision.verdict == Verdict.VALIDATE:
        revision.verdict, revision.reason = Verdict.FLAG, FlagReason.DISCUSS
        revision.comment = f"{COMMENT} {revision.comment}".strip()
