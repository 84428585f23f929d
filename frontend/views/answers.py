"""Normalising answers: clusters, collisions and rules."""

from django.core.paginator import Paginator
from django.db.models import Count

from annotation.answers.clusters import VIEWS, all_clusters, answer_types, find_clusters
from annotation.answers.collisions import find_collisions
from annotation.answers.rules import live_rules
from annotation.answers.safe_rules import safe_rules
from annotation.api.clusters import ClusterFilterSerializer
from annotation.language.senses import VARIANTS, WAYS
from annotation.models import AnswerRule, Project, Role
from annotation.review.browsing import DISAGREES, flagged_items
from frontend.views.base import Context, SignedInRequest, from_address, project_page

PAGE_SIZE = 50


@project_page("answers", Role.REVIEWER)
def answers(request: SignedInRequest, project: Project) -> Context:
    clusters = all_clusters(project)
    filters = from_address(request, ClusterFilterSerializer)
    found = find_clusters(clusters, **filters)
    return {
        "types": answer_types(clusters),
        "safe": len(safe_rules(clusters, project.answer_forms)),
        "collisions": sum(not each.accepted for each in find_collisions(project, clusters)),
        "disagreeing": flagged_items(project, DISAGREES).count(),
        "views": [(name, VIEWS[name][0], len(find_clusters(clusters, name))) for name in VIEWS],
        "filters": filters,
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
    }


@project_page("normalise", Role.REVIEWER)
def normalise(request: SignedInRequest, project: Project) -> Context:
    filters = from_address(request, ClusterFilterSerializer)
    return {
        "queue": [cluster.english for cluster in find_clusters(all_clusters(project), **filters)],
        "ways": {way: label for way, label in WAYS.items() if way != VARIANTS},
    }


@project_page("collisions", Role.REVIEWER)
def collisions(request: SignedInRequest, project: Project) -> Context:
    found = find_collisions(project, all_clusters(project))
    return {
        "open": sum(not each.accepted for each in found),
        "page": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
    }


@project_page("rules", Role.REVIEWER)
def rules(request: SignedInRequest, project: Project) -> Context:
    changes = project.rule_changes.select_related("author", "undone_by", "collision")
    if english := request.GET.get("english"):
        changes = changes.filter(pk__in=AnswerRule.objects.filter(english=english).values("change"))
    counted = changes.annotate(size=Count("rules")).order_by("-pk").prefetch_related("rules")
    return {
        "english": english,
        "live": {row.pk for row in live_rules(project).values()},
        "page": Paginator(counted, PAGE_SIZE).get_page(request.GET.get("page")),
    }
