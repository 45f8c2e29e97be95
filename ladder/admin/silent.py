from typing import Any

from django.contrib import admin
from django.db.models import Func, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from ladder.admin.base import link, page_of
from ladder.admin.source_actions import SourceActions
from ladder.admin.sources import VENDOR, active_postings
from ladder.reviews.stakes import early_career
from scans import backstop
from scans.models.occurrence import last_sighting


class SilentSourceAdmin(SourceActions):
    title = "Silent sources"
    introduction = (
        "Enabled, with no successful scan for three of their intervals. A board that is merely empty is not here."
    )
    list_display = ["source", "silent_for", "error", "at_risk", "deadline"]
    list_display_links = None
    list_filter = [VENDOR]
    actions = ["scan", "pause", "retire"]
    list_per_page = 25  # Each row counts its postings.

    def get_queryset(self, request: HttpRequest) -> Any:
        postings = active_postings()
        count = Func("pk", function="count")
        silent: Any = self.model.objects.silent(timezone.now())
        return silent.annotate(
            quiet_since=Coalesce("last_success_at", "created_at"),
            active=Subquery(postings.values(n=count)),
            early=Subquery(early_career(postings).values(n=count)),
            oldest_sighting=Subquery(postings.values(at=Func(last_sighting(), function="min"))),
        ).order_by("quiet_since", "pk")

    def source(self, source: Any) -> str:
        return link(page_of(source), source)

    @admin.display(description="Silent for")
    def silent_for(self, source: Any) -> str:
        return timesince(source.quiet_since, timezone.now()) + ("" if source.last_success_at else " (never worked)")

    @admin.display(description="Last error")
    def error(self, source: Any) -> str:
        if not source.is_failing:
            return "It has not been scanned. Is `ladder up` running?"
        return format_html("{}<br><small>{} UTC</small>", source.last_error, f"{source.last_error_at:%Y-%m-%d %H:%M}")

    @admin.display(description="Jobs at risk")
    def at_risk(self, source: Any) -> str:
        return f"{source.active}, of which {source.early} early-career" if source.active else "None"

    @admin.display(description="Backstop acts")
    def deadline(self, source: Any) -> str:
        return f"{backstop.acts_at(source, source.oldest_sighting):%Y-%m-%d}" if source.active else ""
