"""Reviewing, finding and deciding items."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.shortcuts import get_object_or_404

from annotation.api.items import BoxedItemSerializer, FilterSerializer
from annotation.catalogue import catalogue_of
from annotation.measures.counts import question_types
from annotation.models import FlagReason, Project, Role, State, User
from annotation.review import pace
from annotation.review.browsing import FLAGS, UNRESOLVED, find_items, flagged_items, matching
from annotation.review.cards import item_cards, open_item
from annotation.review.pools import to_go_through
from annotation.risk.findings import check_labels
from annotation.storage.texts import revisions_in
from frontend.views.base import Context, SignedInRequest, from_address, project_page

PAGE_SIZE = 50


@project_page("review", Role.ANNOTATOR)
def review(request: SignedInRequest, project: Project) -> Context:
    filters = from_address(request, FilterSerializer)
    return {
        "reasons": FlagReason.choices,
        "found": _to_review(request, project, filters) if filters else None,
        "setup": {
            "project": project.name,
            "filters": filters,
            "judged": pace.items_judged(project, request.user),
            "pace": pace.seconds_per_item(project, request.user),
        },
    }


@project_page("items", Role.ANNOTATOR)
def item_list(request: SignedInRequest, project: Project) -> Context:
    filters = from_address(request, FilterSerializer)
    worked = revisions_in(project).filter(author=OuterRef("pk"))
    people = User.objects.filter(Exists(worked)).order_by("username")
    catalogue = catalogue_of(project)
    found = matching(catalogue, project, request.user, **filters)
    return _listing(request, project, catalogue.pks[found]) | {
        "filters": filters,
        "reviewable": bool(filters) and to_go_through(project, catalogue, found).any(),
        "choices": {
            "split": [(split.name, split.name) for split in project.splits.all()],
            "state": State.choices,
            "type": [(name, name) for name in question_types(project)],
            "person": [(person.username, person.username) for person in people],
            "flag": FLAGS.items(),
            "check": check_labels(project).items() if project.scorings.exists() else [],
        },
    }


@project_page("decisions", Role.REVIEWER)
def decisions(request: SignedInRequest, project: Project) -> Context:
    return _listing(request, project, find_items(project, flag="any"))


@project_page("item", Role.ANNOTATOR)
def item(request: SignedInRequest, project: Project, question_id: str) -> Context:
    card = open_item(get_object_or_404(project.items, question_id=question_id), request.user)
    deciding = request.user.is_reviewer and (card.text.state in UNRESOLVED or bool(card.notices))
    others = flagged_items(project).exclude(pk=card.text.pk).order_by("pk")
    waiting = others.values_list("question_id", flat=True)
    return {
        "card": card,
        "shown": BoxedItemSerializer(card).data,
        "deciding": deciding,
        "versions": [revision for revision in card.history if not revision.undone_by],
        "next_waiting": deciding
        and (waiting.filter(pk__gt=card.text.pk).first() or waiting.first()),
    }


def _to_review(request: SignedInRequest, project: Project, filters: dict[str, Any]) -> int:
    catalogue = catalogue_of(project)
    found = matching(catalogue, project, request.user, **filters)
    return int(to_go_through(project, catalogue, found).sum())


def _listing(request: SignedInRequest, project: Project, pks: Any) -> Context:
    page = Paginator(pks, PAGE_SIZE).get_page(request.GET.get("page"))
    return {"page": page, "cards": item_cards(project, list(map(int, page)), request.user)}
