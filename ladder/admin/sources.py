from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Func, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils import timezone

from jobs.models import Job
from ladder.actions import on_jobs, on_sources
from ladder.admin import adding, dashboard
from ladder.admin.asking import ask
from ladder.admin.base import attempt, back_to, choice_filter, field_filter, list_of, posted, vendors_in_use
from ladder.admin.durations import time_since
from ladder.admin.next_steps import next_step, waiting_for_approval
from ladder.admin.scans import size_chart
from ladder.admin.source_actions import SourceActions
from ladder.admin.trying import try_board
from ladder.admin.vendors import vendor_page
from ladder.monitoring import health
from ladder.monitoring.source_errors import present_error, with_causes
from ladder.pipeline import moves
from ladder.reviews.models import ReviewTask
from scans import backstop
from scans.models import Occurrence, Scan
from sources.adapters import SOURCE_ADAPTERS
from sources.models import PolicyDecision, Source
from sources.text import text

SCANS_SHOWN = 10
MOVING = "This board will be retired. Jobs that the new board also lists keep their ids and ages."
VENDOR = vendors_in_use(field_filter("vendor", {name: name for name in sorted(SOURCE_ADAPTERS)}))


def narrowed(sources: Any) -> Any:
    now = timezone.now()
    return (
        sources.allowed_to("fetch", now)
        .exclude(publish_until__lte=now)
        .exclude(describe_until__gt=now, apply_until__gt=now)
    )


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
        "waiting": ("Waiting for approval", waiting_for_approval),
        "unapproved": ("May not be fetched", lambda rows: rows.enabled().exclude(fetch_until__gt=timezone.now())),
        "narrowed": ("Narrowed", narrowed),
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


def state_of(source: Source) -> str:
    return render_to_string("admin/parts/source_state.html", {"source": source})


def pointless_actions(source: Any) -> set[str]:
    """Those that would change nothing, or be refused."""
    is_pointless = {
        "scan": source.is_list or not source.is_enabled or not source.may("fetch", timezone.now()),
        "pause": not source.is_enabled,
        "resume": source.is_enabled or moves.current_move(source) is not None,
        "retire": source.status == Source.Status.RETIRED and not source.occurrences.still_open().exists(),
        "complete": not source.deferred.exists(),
        "exempt": source.last_reason != "robots",
        "renew": source.restriction in ("unapproved", "revoked"),
        "revoke": source.restriction in ("unapproved", "revoked"),
    }
    return {name for name, pointless in is_pointless.items() if pointless}


class SourceAdmin(SourceActions):
    list_display = ["label", "company", "state", "postings", "last_success", "problem"]
    list_filter = [TROUBLE, "status", FRESHNESS, VENDOR]
    list_select_related = ["company"]
    ordering = ["vendor", "key"]
    actions = ["scan", "pause", "resume", "retire", "approve", "renew", "revoke", "exempt", "complete"]
    record_template = "admin/source.html"
    change_list_template = "admin/sources.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_operate_permission(request)

    def get_queryset(self, request: HttpRequest) -> Any:
        count = Subquery(active_postings().values(n=Func("pk", function="count")))
        return with_causes(super().get_queryset(request)).annotate(active=count).prefetch_related("decisions")

    @admin.display(description="Source", ordering="key")
    def label(self, source: Source) -> str:
        return source.name

    @admin.display(description="Status", ordering="status")
    def state(self, source: Source) -> str:
        return state_of(source)

    @admin.display(description="Postings")
    def postings(self, source: Any) -> int:
        return int(source.active)

    @admin.display(description="Last success", ordering="last_success_at")
    def last_success(self, source: Source) -> str:
        at = source.last_success_at
        return f"{time_since(at)} ago" if at else "Never"

    @admin.display(description="Trouble")
    def problem(self, source: Source) -> str:
        if error := present_error(source, timezone.now()):
            return error
        return f"Always short. {source.last_doubt}" if source.is_always_short else ""

    def page_context(self, request: HttpRequest, record: Source) -> dict[str, Any]:
        now = timezone.now()
        step = next_step(record, now)
        actions: Any = self.get_actions(request)
        offered = {name: label for _, name, label in actions.values() if name not in pointless_actions(record)}
        if record.is_list:
            offered = {name: label.removesuffix(" scanning") for name, label in offered.items()}
        paused = Source.objects.filter(pk=record.pk, status=Source.Status.PAUSED)
        return {
            "step": step,
            "main_button": offered.pop(step.action, None),
            "buttons": list(offered.items()),
            "now": now,
            "deferred": record.deferred.filter(occurrence__status=Occurrence.Status.ACTIVE).count(),
            "scheduler": health.vitals(now).scheduler,
            "may_fetch": record.may("fetch", now),
            "error": present_error(record, now),
            "move": moves.current_move(record),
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
        return [
            path("import/", self.admin_site.admin_view(self.import_view), name="upload"),
            path("try/", self.admin_site.admin_view(partial(try_board, self)), name="try_board"),
            path("vendors/", self.admin_site.admin_view(partial(vendor_page, self)), name="vendors"),
            self.decision_route("int", "move_source", self.move),
            self.decision_route("int", "source_interval", self.set_interval, step="interval"),
            *super().get_urls(),
        ]

    def move(self, request: HttpRequest, source: Source) -> HttpResponse:
        """Move the employer to another board, or undo that."""
        if not self.has_operate_permission(request):
            raise PermissionDenied
        by = request.user.get_username()
        address = text(posted(request, "value"))
        is_undo = posted(request, "action") == "undo"

        def change() -> str:
            if is_undo:
                on_jobs.undo_move(source, by)
                return f"Undid the move away from {source}."
            return moves.move_in_words(on_jobs.move(source, address, by), timezone.now())

        def what_follows() -> str:
            return moves.what_follows(on_jobs.move(source, address, by), timezone.now())

        if is_undo:
            asking = ask(self, request, source, f"Undo the move away from {source}?", change)
        else:
            asking = ask(self, request, source, f"Move {source} to {address}?", what_follows, [MOVING], quoted=True)
        if asking:
            return asking
        attempt(request, change)
        return back_to(source)

    def set_interval(self, request: HttpRequest, source: Source) -> HttpResponse:
        if not self.has_operate_permission(request):
            raise PermissionDenied
        attempt(request, lambda: on_sources.set_interval(source, text(posted(request, "value"))))
        return back_to(source)

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return adding.upload(self, request)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return adding.add_one(self, request)
