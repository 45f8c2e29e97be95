from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Func, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone

from jobs.models import Job
from ladder.admin import adding, dashboard
from ladder.admin.base import badge, choice_filter, field_filter, list_of
from ladder.admin.scans import size_chart
from ladder.admin.source_actions import SourceActions
from ladder.reviews.models import ReviewTask
from scans import backstop
from scans.models import Occurrence, Scan
from sources.adapters import ADAPTERS
from sources.models import PolicyDecision, Source

SCANS_SHOWN = 10
VENDOR = field_filter("vendor", {name: name for name in sorted(ADAPTERS)})
TROUBLE = choice_filter(
    "trouble",
    {
        "held": ("Held", lambda rows: rows.filter(holds__isnull=False, holds__ended_at=None)),
        "failing": ("Failing", lambda rows: rows.enabled().filter(consecutive_failures__gt=0)),
        "short": ("Always short", lambda rows: rows.always_short()),
        "paused": (
            "Paused, and about to lose jobs",
            lambda rows: rows.filter(pk__in=[source.pk for source in backstop.paused_and_due_soon(timezone.now())]),
        ),
        "unapproved": ("May not be fetched", lambda rows: rows.enabled().exclude(fetch_until__gt=timezone.now())),
        "lapsing": (
            "About to lapse",
            lambda rows: rows.filter(pk__in=PolicyDecision.objects.lapsing(timezone.now()).values("source")),
        ),
        "due": ("Due", lambda rows: rows.due(timezone.now())),
    },
)


def in_band(band: dashboard.AgeBand) -> Callable[[Any], Any]:
    return lambda rows: rows.enabled().filter(band.condition(timezone.now()))


FRESHNESS = choice_filter("freshness", {key: (band.label, in_band(band)) for key, band in dashboard.FRESHNESS.items()})


def active_postings() -> Any:
    """The open postings of each source in a list, for use in a subquery."""
    return Occurrence.objects.still_open().filter(source=OuterRef("pk"), status=Occurrence.Status.ACTIVE)


class SourceAdmin(SourceActions):
    list_display = ["label", "company", "state", "postings", "last_success_at", "problem"]
    list_filter = [TROUBLE, "status", FRESHNESS, VENDOR]
    list_select_related = ["company"]
    ordering = ["vendor", "key"]
    actions = ["scan", "pause", "resume", "retire", "approve", "renew", "revoke", "exempt"]
    record_template = "admin/source.html"
    change_list_template = "admin/sources.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_operate_permission(request)

    def get_queryset(self, request: HttpRequest) -> Any:
        count = Subquery(active_postings().values(n=Func("pk", function="count")))
        return super().get_queryset(request).annotate(active=count)

    @admin.display(description="Source", ordering="key")
    def label(self, source: Source) -> str:
        return source.name

    @admin.display(description="Status", ordering="status")
    def state(self, source: Source) -> str:
        return badge(source.status)

    @admin.display(description="Postings")
    def postings(self, source: Any) -> int:
        return int(source.active)

    @admin.display(description="Trouble")
    def problem(self, source: Source) -> str:
        if source.is_failing:
            return source.last_error
        return f"Always short. {source.last_doubt}" if source.is_always_short else ""

    def page_context(self, request: HttpRequest, record: Source) -> dict[str, Any]:
        actions: Any = self.get_actions(request)
        pointless = {"resume"} if record.is_enabled else {"scan", "pause"}
        if record.status == Source.Status.RETIRED and not record.occurrences.still_open().exists():
            pointless.add("retire")
        paused = Source.objects.filter(pk=record.pk, status=Source.Status.PAUSED)
        return {
            "buttons": [(name, label) for _, name, label in actions.values() if name not in pointless],
            "links": {
                "All scans": list_of(Scan, source=record.pk),
                "The company’s jobs": list_of(Job, company=record.company_id),
                "Tasks": list_of(ReviewTask, source=record.pk, show="all"),
                "Policy decisions": list_of(PolicyDecision, source=record.pk),
            },
            "loses_jobs_at": backstop.first_losses(paused).get(record),
            "size_chart": size_chart(record),
            "scans": record.scans.order_by("-started_at", "-pk")[:SCANS_SHOWN],
            "decisions": record.decisions.not_superseded().order_by("kind"),
        }

    def get_urls(self) -> list[URLPattern]:
        return [path("import/", self.admin_site.admin_view(self.import_view), name="upload"), *super().get_urls()]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return adding.upload(self, request)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return adding.add_one(self, request)
