from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path

from ladder.admin.base import ReadOnlyAdmin, badge
from scans.models import Body, Scan


class ScanAdmin(ReadOnlyAdmin):
    list_display = ["started_at", "source", "outcome", "reason", *Scan.COUNTS]
    list_filter = ["state", "source__vendor"]
    list_select_related = ["source"]
    search_fields = ["source__token"]
    ordering = ["-pk"]
    fields = ["source", "outcome", "reason", "message", "generation", "started_at", "finished_at", "postings"]
    change_form_template = "admin/scan.html"

    @admin.display(description="State", ordering="state")
    def outcome(self, scan: Scan) -> str:
        return badge(scan.state)

    @admin.display(description="Postings")
    def postings(self, scan: Scan) -> str:
        return ", ".join(f"{getattr(scan, name)} {name}" for name in Scan.COUNTS)

    def page_context(self, request: HttpRequest, record: Scan) -> dict[str, Any]:
        return {"snapshots": record.snapshots.annotate(size=F("body__size")).order_by("pk")}

    def get_urls(self) -> list[URLPattern]:
        return [
            path("body/<slug:sha256>/", self.admin_site.admin_view(self.body), name="body"),
            *super().get_urls(),
        ]

    def body(self, request: HttpRequest, sha256: str) -> HttpResponse:
        """A stored response as plain text. It came from outside, so it is never rendered."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        content = get_object_or_404(Body, pk=sha256).content
        return HttpResponse(content, "text/plain; charset=utf-8", headers={"Content-Security-Policy": "sandbox"})
