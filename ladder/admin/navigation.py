"""The admin's sections, and the tabs inside them. The bar at the top of every page is made from this table."""

from typing import NamedTuple

from django import template
from django.http import HttpRequest
from django.urls import reverse

from ladder.accounts import OPERATE, VIEW

register = template.Library()


class Page(NamedTuple):
    label: str
    route: str
    needs: str = VIEW


class Section(NamedTuple):
    """It opens at its first page."""

    label: str
    pages: list[Page]


class Link(NamedTuple):
    label: str
    url: str
    is_current: bool


SECTIONS = [
    Section("Desk", [Page("Desk", "admin:index")]),
    Section("Queue", [Page("Queue", "admin:reviews_reviewtask_changelist")]),
    Section(
        "Jobs",
        [
            Page("All jobs", "admin:jobs_job_changelist"),
            Page("Newly published", "admin:ladder_newjob_changelist"),
        ],
    ),
    Section(
        "Sources",
        [
            Page("All sources", "admin:sources_source_changelist"),
            Page("Silent", "admin:ladder_silentsource_changelist"),
            Page("Companies", "admin:sources_company_changelist"),
            Page("Scans", "admin:scans_scan_changelist"),
            Page("Vendors", "admin:vendors"),
            Page("Workers", "django_rq:home", OPERATE),
        ],
    ),
    Section(
        "Lists",
        [
            Page("All lists", "admin:sources_joblist_changelist"),
            Page("Listed jobs", "admin:sources_listedjob_changelist"),
        ],
    ),
    Section(
        "Site",
        [
            Page("Settings", "admin:api_sitesettings_changelist"),
            Page("Apply clicks", "admin:api_clickcount_changelist"),
            Page("Exports", "admin:jobs_searchdocument_changelist"),
        ],
    ),
    Section(
        "Alerts",
        [
            Page("Alerts", "admin:alerts_subscription_changelist", OPERATE),
            Page("Students’ e-mail", "admin:alerts_mail", OPERATE),
            Page("Deliveries", "admin:alerts_delivery_changelist", OPERATE),
        ],
    ),
    Section(
        "Log",
        [
            Page("Answers to tasks", "admin:reviews_reviewdecision_changelist"),
            Page("Policy", "admin:sources_policydecision_changelist"),
            Page("Merges and splits", "admin:identity_identitydecision_changelist"),
            Page("Corrections", "admin:jobs_override_changelist"),
        ],
    ),
    Section("People", [Page("People", "admin:auth_user_changelist", OPERATE)]),
]


def page_at(path: str) -> Page | None:
    """The page with the longest address that this one starts with. So a record's page belongs to its list."""
    addresses = {reverse(page.route): page for section in SECTIONS for page in section.pages}
    above = [address for address in addresses if path.startswith(address)]
    return addresses[max(above, key=len)] if above else None


@register.simple_tag
def sections(request: HttpRequest) -> list[Link]:
    here = page_at(request.path)
    return [
        Link(section.label, reverse(section.pages[0].route), here in section.pages)
        for section in SECTIONS
        if request.user.has_perm(section.pages[0].needs)
    ]


@register.simple_tag
def tabs(request: HttpRequest) -> list[Link]:
    """The pages of the present section."""
    here = page_at(request.path)
    pages = [page for section in SECTIONS if here in section.pages for page in section.pages]
    allowed = [page for page in pages if request.user.has_perm(page.needs)]
    return [Link(page.label, reverse(page.route), page == here) for page in allowed]
