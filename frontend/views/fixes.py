"""Recurring corrections, rules and the glossary."""

from django.core.paginator import Paginator
from django.urls import path

from annotation.corrections import reach
from annotation.corrections.fixes import checked_fix, live_version, rule_history
from annotation.corrections.glossary import glossary_terms
from annotation.errors import Refused
from annotation.language.fixes import Fix
from annotation.models import Project, Role
from frontend.views.base import Context, SignedInRequest, project_page

FIXES_A_PAGE = 15
ITEMS_A_PAGE = 30


@project_page("fixes", Role.REVIEWER)
def fixes(request: SignedInRequest, project: Project) -> Context:
    once = "once" in request.GET
    found = reach.recurring_fixes(project, least=1 if once else 2)
    return {
        "once": once,
        "page": Paginator(found, FIXES_A_PAGE).get_page(request.GET.get("page")),
        "rules": rule_history(project),
        "terms": glossary_terms(project),
    }


@project_page("fix", Role.REVIEWER)
def preview(request: SignedInRequest, project: Project) -> Context:
    asked = Fix._make(request.GET.get(part, "") for part in Fix._fields)
    try:
        fix = checked_fix(*asked)
    except Refused as error:
        return {"fix": asked, "wrong": error}
    scope = reach.Scope(project)
    items = reach.reached_items(project, fix, scope)
    page = Paginator(items, ITEMS_A_PAGE).get_page(request.GET.get("page"))
    live = live_version(project, fix)
    return {
        "fix": fix,
        "live": live,
        "term": project.glossary.filter(english=fix.english).first(),
        "tests_only": scope.tests_only(fix),
        "page": page,
        "previews": reach.previews(project, fix, list(page)),
        "setup": {
            "key": [project.name, *fix[:3], live and live.pk],
            "exceptions": live.exceptions if live else [],
        },
    }


routes = [path("fixes/", fixes, name="fixes"), path("fixes/preview/", preview, name="fix")]
