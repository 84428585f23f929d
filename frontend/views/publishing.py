"""Releases, and the figures that are published with them."""

import re

from django.core.paginator import Paginator
from django.shortcuts import get_object_or_404
from django.urls import path

from annotation.api.comparisons import ChangesQuery
from annotation.api.stats import StatsQuery
from annotation.data_card.card import CARD, without_front_matter
from annotation.formats.release_changes import KINDS
from annotation.measures.statistics import statistics
from annotation.measures.statistics_tables import tables
from annotation.models import Project, Release, Role
from annotation.publishing.comparing import get_comparison
from frontend.charts import share_chart
from frontend.views.base import Context, SignedInRequest, from_address, project_page

CHANGES_A_PAGE = 50


@project_page("statistics", Role.ANNOTATOR)
def statistics_page(request: SignedInRequest, project: Project) -> Context:
    document = statistics(project, **from_address(request, StatsQuery))
    return document | {
        "tables": tables(document, project.language_name),
        "chart": share_chart(document["answers"]),
    }


@project_page("releases", Role.REVIEWER)
def releases(request: SignedInRequest, project: Project) -> Context:
    found = list(project.releases.defer("marks"))
    return {"releases": found, "card": _card(found[0]) if found else ""}


@project_page("releases/card", Role.REVIEWER)
def card(request: SignedInRequest, project: Project, pk: int) -> Context:
    release = get_object_or_404(project.releases, pk=pk)
    return {"release": release, "card": _card(release)}


@project_page("releases/comparison", Role.REVIEWER)
def comparison(request: SignedInRequest, project: Project) -> Context:
    query = from_address(request, ChangesQuery)
    found = get_comparison(project, query.pop("old", 0), query.pop("new", 0))
    if found.needs_job:
        return {"comparison": found, "job": found.job}
    rows = found.rows(**query)
    page = Paginator(range(len(rows)), CHANGES_A_PAGE).get_page(request.GET.get("page"))
    return query | {
        "comparison": found,
        "summary": found.summary(),
        "kinds": KINDS,
        "page": page,
        "changes": list(found.changes(rows[list(page)])),
    }


def _card(release: Release) -> str:
    card = without_front_matter((release.folder / CARD).read_text(encoding="utf-8"))
    # A table's alignment would render as inline styles, which the content security policy bars.
    return re.sub(r"(?m)^\|[-:|]+$", lambda rule: rule[0].replace(":", "-"), card)


routes = [
    path("statistics/", statistics_page, name="statistics"),
    path("releases/", releases, name="releases"),
    path("releases/<int:pk>/", card, name="release-card"),
    path("releases/comparison/", comparison, name="release-comparison"),
]
