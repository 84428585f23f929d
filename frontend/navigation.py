"""A project's tabs. Related pages share one, and show in a second row while it is open."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from annotation.models import Project, Role, User

# Each tab's pages: the route, the label and the least role.
TABS = {
    gettext_noop("Overview"): [("overview", "Overview", Role.ANNOTATOR)],
    gettext_noop("Review"): [("review", "Review", Role.ANNOTATOR)],
    gettext_noop("Items"): [("items", "Items", Role.ANNOTATOR)],
    gettext_noop("Quality"): [
        ("decisions", "Decisions", Role.REVIEWER),
        ("answers", "Answers", Role.REVIEWER),
        ("fixes", "Fixes", Role.REVIEWER),
        ("risk", "Risk", Role.REVIEWER),
        ("team", "Team and samples", Role.REVIEWER),
    ],
    gettext_noop("Data"): [
        ("data", "Import", Role.ADMIN),
        ("translation", "Translation", Role.ADMIN),
        ("statistics", "Statistics", Role.REVIEWER),
        ("releases", "Releases", Role.REVIEWER),
    ],
    gettext_noop("Models"): [
        ("models", "Runs", Role.REVIEWER),
        ("results", "Results", Role.REVIEWER),
        ("errors", "Errors", Role.REVIEWER),
        ("ask", "Ask", Role.REVIEWER),
        ("features", "Features", Role.REVIEWER),
    ],
    gettext_noop("Manage"): [("jobs", "Jobs", Role.ADMIN), ("settings", "Settings", Role.ADMIN)],
}


class Link(NamedTuple):
    label: str
    address: str
    is_current: bool


class Navigation(NamedTuple):
    tabs: list[Link]
    pages: list[Link]  # of the current tab, if it has several


def navigation(project: Project, user: User, path: str) -> Navigation:
    """A page belongs to the link with the longest address that its own begins with."""
    allowed = {
        tab: {
            reverse(route, args=[project.name]): label
            for route, label, role in pages
            if user.acts_as(role)
        }
        for tab, pages in TABS.items()
    }
    above = [address for pages in allowed.values() for address in pages if path.startswith(address)]
    here = max(above, key=len, default="")
    beside = next((pages for pages in allowed.values() if here in pages and len(pages) > 1), {})
    return Navigation(
        [
            Link(gettext(tab), next(iter(pages)), here in pages)
            for tab, pages in allowed.items()
            if pages
        ],
        [Link(label, address, address == here) for address, label in beside.items()],
    )
