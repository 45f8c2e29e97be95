"""Who decided what."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from identity.models import IdentityDecision
from jobs.models import Override
from ladder.admin.base import BoundedPaginator, ReadOnlyAdmin, badge, choice_filter, link, page_of
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import LADDER
from scans.models import Occurrence
from sources.models import PolicyDecision

WHO = choice_filter(
    "who",
    {
        "people": ("People", lambda rows: rows.exclude(by=LADDER)),
        "ladder": (LADDER, lambda rows: rows.filter(by=LADDER)),
    },
)


class LogAdmin(ReadOnlyAdmin):
    paginator = BoundedPaginator
    ordering = ["-pk"]
    prefetched: list[str] = []  # Not joined, because a join to the largest tables costs more as they grow.
    sortable_by = ()
    list_display_links = None
    change_list_template = "admin/log.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related(*self.prefetched)


def job_link(posting: Occurrence) -> str:
    return link(page_of(posting.member.job), posting.member.job.title)


class ReviewDecisionAdmin(LogAdmin):
    title = "Answers to tasks"
    list_display = ["at", "by", "about", "action", "outcome", "note"]
    list_filter = [WHO]
    list_select_related = ["task"]

    @admin.display(description="Task")
    def about(self, decision: ReviewDecision) -> str:
        return link(page_of(decision.task), decision.task)


class PolicyDecisionAdmin(LogAdmin):
    introduction = "To record, renew or revoke, select sources on the Sources page."
    list_display = ["decided_at", "decided_by", "about", "kind", "says", "expires_at", "reason"]
    list_filter = [
        choice_filter(
            "show",
            {
                "standing": ("Standing", lambda rows: rows.not_superseded()),
                "lapsing": ("About to lapse", lambda rows: rows.lapsing(timezone.now())),
            },
        ),
        "kind",
    ]
    list_select_related = ["source"]
    search_fields = ["source__token"]

    @admin.display(description="Source")
    def about(self, decision: PolicyDecision) -> str:
        return link(page_of(decision.source), decision.source)

    @admin.display(description="Says")
    def says(self, decision: PolicyDecision) -> str:
        if not decision.allowed:
            return badge("revoked")
        if decision.kind == decision.Kind.REDISTRIBUTION and not (decision.descriptions and decision.apply):
            return badge("narrowed")
        return badge("allowed")


class IdentityDecisionAdmin(LogAdmin):
    title = "Merges and splits"
    list_display = ["at", "by", "verdict", "one", "other", "evidence"]
    list_filter = [WHO]
    prefetched = ["left__member__job", "right__member__job"]

    def one(self, decision: IdentityDecision) -> str:
        return job_link(decision.left)

    def other(self, decision: IdentityDecision) -> str:
        return job_link(decision.right)


class OverrideAdmin(LogAdmin):
    title = "Corrections"
    list_display = ["at", "by", "job", "field", "says", "note"]
    prefetched = ["occurrence__member__job"]

    def job(self, override: Override) -> str:
        return job_link(override.occurrence)

    def says(self, override: Override) -> str:
        return "withdrawn" if override.withdrawn else str(override.value)
