from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseGone
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path

from jobs.models import Job
from ladder.admin.base import (
    BoundedPaginator,
    ReadOnlyAdmin,
    badge,
    choice_filter,
    page_of,
    source_link,
    vendors_in_use,
)
from ladder.admin.charts import Bar, chart
from scans.models import Body, Scan
from scans.models.body import DamagedBody
from sources.adapters import ADAPTERS
from sources.models import Source

SCANS_CHARTED = 48
JOBS_SHOWN = 50
PLAIN_TEXT = "text/plain; charset=utf-8"


def of_vendor(name: str) -> Callable[[Any], Any]:
    return lambda scans: scans.filter(source__vendor=name)


VENDOR = vendors_in_use(choice_filter("vendor", {name: (name, of_vendor(name)) for name in sorted(ADAPTERS)}))


def size_chart(source: Source) -> dict[str, Any]:
    """How many postings each recent scan saw, coloured by its state."""
    scans = source.scans.defer("staged_ids", "struck_ids").order_by("-started_at", "-pk")[:SCANS_CHARTED]
    bars = [
        Bar(f"{one.started_at.day} {one.started_at:%b %H:%M}", {one.state: one.seen}, page_of(one)) for one in scans
    ]
    return chart(bars[::-1], Scan.State.values)


class ScanAdmin(ReadOnlyAdmin):
    paginator = BoundedPaginator
    list_display = ["started_at", "board", "outcome", "seen", "new", "struck", "expired", "message"]
    list_filter = ["state", VENDOR]
    list_select_related = ["source"]
    ordering = ["-pk"]
    sortable_by = ()
    record_template = "admin/scan.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Scan]:
        return super().get_queryset(request).prefetch_related("source__decisions")

    @admin.display(description="Source")
    def board(self, scan: Scan) -> str:
        return source_link(scan.source)

    @admin.display(description="State")
    def outcome(self, scan: Scan) -> str:
        return badge(scan.state)

    def page_context(self, request: HttpRequest, record: Scan) -> dict[str, Any]:
        revised = Job.objects.filter(members__occurrence__revisions__snapshot__scan=record)
        closed_or_reopened = Job.objects.filter(members__occurrence__verifications__scan=record)
        jobs: list[Job] = []
        for changed in (closed_or_reopened, revised):
            jobs += changed.distinct().order_by("pk")[:JOBS_SHOWN]
        return {
            "counts": {name: getattr(record, name) for name in Scan.COUNTS},
            "snapshots": record.snapshots.annotate(size=F("body__size")).order_by("pk"),
            "jobs": jobs,
        }

    def get_urls(self) -> list[URLPattern]:
        return [path("body/<slug:sha256>/", self.admin_site.admin_view(self.body), name="body"), *super().get_urls()]

    def body(self, request: HttpRequest, sha256: str) -> HttpResponse:
        """A stored response as plain text. It came from outside, so it is never rendered."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        headers = {"Content-Security-Policy": "sandbox"}
        if "download" in request.GET:
            headers["Content-Disposition"] = f'attachment; filename="{sha256[:16]}.txt"'
        try:
            content = get_object_or_404(Body, pk=sha256).content
        except DamagedBody as damage:
            return HttpResponseGone(str(damage), PLAIN_TEXT)
        return HttpResponse(content, PLAIN_TEXT, headers=headers)
