from typing import Any

from django.contrib import admin
from django.db.models import Func, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html_join

from jobs.models import Job
from ladder.admin.base import ReadOnlyAdmin, badge, link_to_list
from ladder.operations import set_paused
from ladder.reviews.models import ReviewTask
from scans.models import Occurrence, Scan
from sources.models import PolicyDecision, Source


class SilentFilter(admin.SimpleListFilter):
    title = "silence"
    parameter_name = "silent"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Silent")]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.silent(timezone.now()) if self.value() else queryset


class SourceAdmin(ReadOnlyAdmin):
    list_display = [
        "label",
        "company",
        "state",
        "postings",
        "consecutive_failures",
        "last_success_at",
        "trouble",
    ]
    list_filter = ["status", "vendor", SilentFilter]
    list_select_related = ["company"]
    search_fields = ["token", "company__name"]
    ordering = ["vendor", "key"]
    actions = ["pause", "resume"]
    fields = [
        *(
            "company",
            "state",
            "postings",
            "related",
            "verified",
            "last_success_at",
            "next_scan_at",
            "interval",
        ),
        *("consecutive_failures", "last_error", "last_error_at"),
    ]

    def get_queryset(self, request: HttpRequest) -> Any:
        active = Occurrence.objects.still_open().filter(source=OuterRef("pk"), status=Occurrence.Status.ACTIVE)
        return super().get_queryset(request).annotate(active=Subquery(active.values(n=Func("pk", function="count"))))

    @admin.display(description="Source", ordering="key")
    def label(self, source: Source) -> str:
        return source.name

    @admin.display(description="Status", ordering="status")
    def state(self, source: Source) -> str:
        return badge(source.status)

    @admin.display(description="Open postings")
    def postings(self, source: Any) -> int:
        return int(source.active)

    @admin.display(description="Trouble")
    def trouble(self, source: Source) -> str:
        return source.last_error if source.failing_since else ""

    @admin.display(description="See")
    def related(self, source: Source) -> str:
        links = [
            link_to_list(Scan, "Scans", source=source.pk),
            link_to_list(Job, "The company’s jobs", company=source.company_id),
            link_to_list(ReviewTask, "Tasks", source=source.pk, show="all"),
            link_to_list(PolicyDecision, "Policy decisions", source=source.pk),
        ]
        return format_html_join(" · ", "{}", ([link] for link in links))

    def has_operate_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("sources.change_source")

    @admin.action(description="Pause scanning", permissions=["operate"])
    def pause(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        count = sum(set_paused(source, paused=True) for source in sources)
        self.message_user(request, f"Paused {count} source(s). Their jobs stay until the age backstop takes them.")

    @admin.action(description="Resume scanning", permissions=["operate"])
    def resume(self, request: HttpRequest, sources: QuerySet[Source]) -> None:
        self.message_user(request, f"Resumed {sum(set_paused(source, paused=False) for source in sources)} source(s).")


class PolicyDecisionAdmin(ReadOnlyAdmin):
    list_display = ["decided_at", "source", "kind", "allowed", "expires_at", "decided_by", "reason"]
    list_filter = ["kind", "allowed"]
    list_select_related = ["source"]
    search_fields = ["source__token"]
    ordering = ["-pk"]
