from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from jobs.models import Job
from ladder.admin.base import ReadOnlyAdmin, badge
from scans.models import Occurrence, Revision, Verification
from scans.models.occurrence import last_sighting
from sources.facts.level import Level


class LevelFilter(admin.SimpleListFilter):
    title = parameter_name = "level"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(level.value, level.replace("_", " ").capitalize()) for level in Level]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(level=self.value()) if self.value() else queryset


class JobAdmin(ReadOnlyAdmin):
    list_display = ["title", "company", "state", "level", "places", "first_seen_at"]
    list_filter = ["status", LevelFilter]
    list_select_related = ["company"]
    search_fields = ["title", "company__name"]
    ordering = ["-pk"]
    fields = ["company", "state", "level", "places", "first_seen_at", "public_page", "apply_to"]
    change_form_template = "admin/job.html"

    @admin.display(description="Status", ordering="status")
    def state(self, job: Job) -> str:
        return badge(job.status)

    @admin.display(description="Places")
    def places(self, job: Job) -> str:
        return "; ".join(place["text"] for place in job.facts["locations"])

    @admin.display(description="Public page")
    def public_page(self, job: Job) -> str:
        return format_html('<a href="{0}">{0}</a>', reverse("job", args=[job.pk]))

    def page_context(self, request: HttpRequest, record: Job) -> dict[str, Any]:
        occurrences = Occurrence.objects.filter(member__job=record)
        revisions = Revision.objects.filter(occurrence__member__job=record).defer("description")
        return {
            "occurrences": occurrences.select_related("source").annotate(seen=last_sighting()),
            "revisions": revisions.select_related("snapshot").order_by("-pk"),
            "verifications": Verification.objects.filter(occurrence__member__job=record).order_by("-pk"),
        }
