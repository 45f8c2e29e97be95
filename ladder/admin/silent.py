from typing import Any

from django.contrib import admin
from django.db.models import Func, Q, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from ladder.admin.base import choice_filter, link, page_of
from ladder.admin.source_actions import SourceActions
from ladder.admin.sources import VENDOR, active_postings, state_of
from ladder.monitoring.source_errors import present_error, with_causes
from ladder.reviews.stakes import early_career
from scans import backstop
from scans.models.occurrence import last_sighting
from sources.models import Source

SHOW = choice_filter(
    "show",
    {
        "silent": ("Silent", lambda rows: rows.enabled()),
        "paused": ("Paused", lambda rows: rows.filter(status=Source.Status.PAUSED)),
    },
)


class SilentSourceAdmin(SourceActions):
    title = "Silent sources"
    introduction = (
        "Sources with no successful scan for three of their intervals, and paused ones."
        " A board that is merely empty is not here."
    )
    list_display = ["source", "state", "silent_for", "error", "at_risk", "deadline"]
    list_display_links = None
    list_filter = [SHOW, VENDOR]
    actions = ["scan", "pause", "resume", "retire"]
    list_per_page = 25  # Each row counts its postings.

    def get_queryset(self, request: HttpRequest) -> Any:
        postings = active_postings()
        count = Func("pk", function="count")
        silent = Source.objects.silent(timezone.now()).values("pk")
        sources = self.model.objects.filter(Q(pk__in=silent) | Q(status=Source.Status.PAUSED))
        return (
            with_causes(sources)
            .prefetch_related("decisions")
            .annotate(
                quiet_since=Coalesce("last_success_at", "created_at"),
                active=Subquery(postings.values(n=count)),
                early=Subquery(early_career(postings).values(n=count)),
                oldest_sighting=Subquery(postings.values(at=Func(last_sighting(), function="min"))),
            )
            .order_by("quiet_since", "pk")
        )

    def source(self, source: Any) -> str:
        return link(page_of(source), source)

    @admin.display(description="Status")
    def state(self, source: Source) -> str:
        return state_of(source)

    @admin.display(description="Silent for")
    def silent_for(self, source: Any) -> str:
        return timesince(source.quiet_since, timezone.now()) + ("" if source.last_success_at else " (never worked)")

    @admin.display(description="Why")
    def error(self, source: Any) -> str:
        if error := present_error(source, timezone.now()):
            return format_html("{}<br><small>{} UTC</small>", error, f"{source.last_error_at:%Y-%m-%d %H:%M}")
        if not source.is_enabled:
            return "It is paused."
        if not source.may("fetch", timezone.now()):
            return "It may not be fetched until an operator approves it."
        return "No scan has been tried lately. The desk shows whether the scheduler and the workers are running."

    @admin.display(description="Jobs at risk")
    def at_risk(self, source: Any) -> str:
        return f"{source.active}, of which {source.early} early-career" if source.active else "None"

    @admin.display(description="They start to close on")
    def deadline(self, source: Any) -> str:
        if source.active and source.is_list:
            return "Each after its last day"
        return f"{backstop.acts_at(source, source.oldest_sighting):%Y-%m-%d}" if source.active else ""
