from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ProjectView
from annotation.api.items import BoxedItemSerializer, FilterSerializer, RevisionSerializer
from annotation.models import FlagReason, Role, Route, Verdict
from annotation.review import leases, pace
from annotation.review.browsing import DISAGREES
from annotation.review.cards import item_cards, ready_to_judge
from annotation.review.revisions import Save, StaleSave, save_revision
from annotation.risk.order import keep_risk_fresh

ROUTES = [route for route in Route if route not in (Route.IMPORT, Route.EDITS)]


def _question_ids(help_text: str) -> serializers.ListField:
    child = serializers.CharField(trim_whitespace=False)
    return serializers.ListField(child=child, max_length=5000, required=False, help_text=help_text)


def _optional_text(**options: Any) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, default="", **options)


class LeaseSerializer(serializers.Serializer[object]):
    size = serializers.IntegerField(min_value=0, max_value=100, default=20)
    have = _question_ids("In hand: not sent again, and their leases are renewed")
    skip = _question_ids("To give back, and not be served for a day")
    unskip = serializers.BooleanField(default=False, help_text="Serve skipped items again")
    past_samples = serializers.BooleanField(default=False, help_text="Serve the whole project")
    riskiest_first = serializers.BooleanField(default=False, help_text="Outside open samples")
    filters = FilterSerializer(required=False, help_text="Serve what this search finds")
    after = _optional_text(trim_whitespace=False, help_text="With filters: where to go on from")


class QueueSerializer(serializers.Serializer[Any]):
    route = serializers.ChoiceField(Route.choices)
    items = BoxedItemSerializer(many=True)
    lost = _question_ids("Of those in hand, the ones that no longer need the caller")
    held_by_others = serializers.IntegerField(help_text="Counted once the queue runs out")
    skipped = serializers.IntegerField(help_text="Counted once the queue runs out")
    done = serializers.IntegerField()
    total = serializers.IntegerField(help_text="Judgements: an overlap item needs two")


class SaveSerializer(serializers.Serializer[object]):
    save_id = serializers.UUIDField(help_text="Sending the same id again stores nothing more")
    question_id = serializers.CharField(trim_whitespace=False)
    question = _optional_text()
    answer = _optional_text()
    verdict = serializers.ChoiceField(Verdict.choices, default=Verdict.VALIDATE)
    reason = serializers.ChoiceField(FlagReason.choices, allow_blank=True, default="")
    comment = _optional_text()
    base_revision = serializers.IntegerField(
        allow_null=True, default=None, help_text="The item's `revision` when it was loaded"
    )
    shown_silver = serializers.IntegerField(allow_null=True, default=None)
    route = serializers.ChoiceField(ROUTES, default=Route.SEARCH)
    seconds = serializers.FloatField(min_value=0, allow_null=True, default=None)
    replaces = serializers.UUIDField(
        allow_null=True, default=None, help_text="The caller's earlier save, to undo first"
    )
    decides = serializers.BooleanField(
        default=False, help_text="For a reviewer: end the item's dispute, flag or exclusion"
    )
    settles = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**63 - 1),
        default=list,
        max_length=1000,
        help_text="Ids of the notices that a reviewer decides with this save",
    )


class ConflictSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()
    current = RevisionSerializer()


class Queue(ProjectView):
    write_role = Role.ANNOTATOR
    serializer_class = QueueSerializer

    @extend_schema(request=LeaseSerializer)
    def post(self, request: Request, **path: str) -> Response:
        """Lease the next items to review."""
        asked = leases.Request(**self.valid(LeaseSerializer))
        keep_risk_fresh(self.project, wanted=asked.riskiest_first)
        leased = leases.lease_items(self.project, self.user, asked)
        judging = leased.route == Route.SAMPLE
        cards = item_cards(self.project, leased.item_pks, self.user, judging)
        ready_to_judge(self.project, cards, asked.filters.get("flag") == DISAGREES)
        tally = pace.queue_tally(self.project, asked.past_samples or asked.riskiest_first)
        progress = {"done": tally.judgements - tally.wanted, "total": tally.judgements}
        return self.show(leased._asdict() | progress | {"items": cards})


class Revisions(ProjectView):
    write_role = Role.ANNOTATOR
    serializer_class = RevisionSerializer

    @extend_schema(
        request=SaveSerializer, responses={201: RevisionSerializer, 409: ConflictSerializer}
    )
    def post(self, request: Request, **path: str) -> Response:
        """Validate, flag or exclude an item."""
        form = self.valid(SaveSerializer)
        item = self.item(form.pop("question_id"))
        try:
            return self.show(save_revision(item, self.user, Save(**form)), status.HTTP_201_CREATED)
        except StaleSave as stale:
            detail = gettext("Someone saved this item meanwhile.")
            conflict = {"detail": detail, "current": stale.current}
            return Response(ConflictSerializer(conflict).data, status.HTTP_409_CONFLICT)
