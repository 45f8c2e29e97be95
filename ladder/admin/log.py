"""Who decided what."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html

from identity.models import IdentityDecision
from jobs.merger import HIDDEN
from jobs.models import Override
from ladder.admin.base import BoundedPaginator, ReadOnlyAdmin, badge, choice_filter, link, page_of
from ladder.admin.job_page import FIELD_LABELS
from ladder.monitoring.explanation import value_in_words
from ladder.reviews.models import ReviewDecision
from ladder.reviews.records import LADDER
from scans.models import Occurrence
from sources.models import PolicyDecision, Source
from sources.text import markup

WHO = choice_filter(
    "who",
    {
        "people": ("People", lambda rows: rows.exclude(by=LADDER)),
        "ladder": (LADDER, lambda rows: rows.filter(by=LADDER)),
    },
)
WHO.title = "author"


class PersonFilter(admin.SimpleListFilter):
    """It offers the logins. A name that was given only at the command line is found by searching."""

    title = parameter_name = "person"
    field = "by"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in User.objects.order_by("username").values_list("username", flat=True)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(**{self.field: markup(self.value())}) if self.value() else queryset


class SignerFilter(PersonFilter):
    field = "decided_by"


class LogAdmin(ReadOnlyAdmin):
    search_help_text = "Search by employer, job, board, person or note."
    paginator = BoundedPaginator
    ordering = ["-pk"]
    prefetched: list[str] = []  # Not joined, because a join to the largest tables costs more as they grow.
    sortable_by = ()
    list_display_links = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).prefetch_related(*self.prefetched)


def employer_link(source: Source) -> str:
    return link(page_of(source), source.company)


def job_link(posting: Occurrence) -> str:
    """The posting is named too, because a merge since may have put it into a job with another title."""
    job = posting.member.job
    return format_html("{}<br><small>posting {}</small>", link(page_of(job), job.title), posting.external_id)


class ReviewDecisionAdmin(LogAdmin):
    title = "Answers to tasks"
    list_display = ["at", "by", "employer", "about", "action", "outcome", "note"]
    list_filter = [WHO, PersonFilter]
    list_select_related = ["task__source__company"]
    search_fields = ["task__source__company__name", "task__source__token", "task__summary", "by", "note"]

    def employer(self, decision: ReviewDecision) -> str:
        source = decision.task.source
        return employer_link(source) if source else "Several"

    @admin.display(description="Task")
    def about(self, decision: ReviewDecision) -> str:
        task = decision.task
        return format_html("{}<br><small>{}</small>", link(page_of(task), task), task.summary)


class PolicyDecisionAdmin(LogAdmin):
    introduction = (
        "Acquisition is permission to fetch a board, and redistribution is permission to publish its jobs."
        " To record, renew or revoke, select sources on the Sources page."
    )
    list_display = ["decided_at", "decided_by", "employer", "about", "kind", "says", "expires_at", "reason"]
    list_filter = [
        choice_filter(
            "show",
            {
                "standing": ("Latest of their kind", lambda rows: rows.not_superseded()),
                "lapsing": ("About to lapse", lambda rows: rows.lapsing(timezone.now())),
            },
        ),
        "kind",
        SignerFilter,
    ]
    list_select_related = ["source__company"]
    search_fields = ["source__company__name", "source__token", "decided_by", "reason"]
    search_help_text = "Search by employer, board, person or reason."

    def employer(self, decision: PolicyDecision) -> str:
        return decision.source.company.name

    @admin.display(description="Source")
    def about(self, decision: PolicyDecision) -> str:
        return link(page_of(decision.source), decision.source)

    @admin.display(description="Says")
    def says(self, decision: PolicyDecision) -> str:
        if not decision.allowed:
            # An approval that allows fetching alone also records a "no" to publishing.
            return badge("withheld" if decision.kind == decision.Kind.REDISTRIBUTION else "revoked")
        if decision.expires_at and decision.expires_at <= timezone.now():
            return badge("lapsed")
        if decision.kind == decision.Kind.REDISTRIBUTION and not (decision.descriptions and decision.apply):
            return badge("narrowed")
        return badge("allowed")


class IdentityDecisionAdmin(LogAdmin):
    title = "Merges and splits"
    list_display = ["at", "by", "employer", "verdict", "one", "other", "evidence"]
    list_filter = [WHO, PersonFilter]
    prefetched = ["left__member__job", "right__member__job", "left__source__company"]
    search_fields = [
        "left__source__company__name",
        "left__source__token",
        "left__member__job__title",
        "right__member__job__title",
        "by",
        "evidence",
    ]

    def employer(self, decision: IdentityDecision) -> str:
        return employer_link(decision.left.source)

    @admin.display(description="Job")
    def one(self, decision: IdentityDecision) -> str:
        return job_link(decision.left)

    @admin.display(description="Other job")
    def other(self, decision: IdentityDecision) -> str:
        return job_link(decision.right)


class OverrideAdmin(LogAdmin):
    title = "Corrections"
    list_display = ["at", "by", "employer", "job", "label", "says", "note"]
    list_filter = [PersonFilter]
    prefetched = ["occurrence__member__job", "occurrence__source__company"]
    search_fields = [
        "occurrence__source__company__name",
        "occurrence__source__token",
        "occurrence__member__job__title",
        "by",
        "note",
    ]

    def employer(self, override: Override) -> str:
        return employer_link(override.occurrence.source)

    def job(self, override: Override) -> str:
        return job_link(override.occurrence)

    @admin.display(description="Field")
    def label(self, override: Override) -> str:
        return FIELD_LABELS.get(override.field, override.field)

    def says(self, override: Override) -> str:
        if override.withdrawn:
            return "Withdrawn"
        if override.field == HIDDEN:
            return "Yes" if override.occurrence.member.job.hidden else "Yes, but its job is not hidden now"
        return value_in_words(override.field, override.value)
