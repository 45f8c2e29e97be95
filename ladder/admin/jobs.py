from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from api.search.publication import listing
from jobs.merger import HIDDEN
from jobs.models import Change, Job, Member
from jobs.models.job import NO_VACANCY
from ladder.actions import on_jobs
from ladder.admin import searching
from ladder.admin.base import (
    MOST_AT_ONCE,
    BoundedPaginator,
    ReadOnlyAdmin,
    attempt,
    badge,
    choice_filter,
    field_filter,
    link,
    list_of,
    page_of,
)
from ladder.admin.job_page import JobPage
from ladder.monitoring.explanation import places_of
from sources.facts.level import Level
from sources.models import Company
from sources.plurals import counted
from sources.text import text

LEVELS = {level.value: level.replace("_", " ").capitalize() for level in Level}
LEVEL = field_filter("level", LEVELS)


def hidden_among(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """It starts from the overrides, which are few, because `hidden` has no index."""
    marked = Member.objects.filter(occurrence__overrides__field=HIDDEN)
    return jobs.filter(hidden=True, pk__in=marked.values("job"))


VISIBILITY = choice_filter(
    "visibility",
    {
        HIDDEN: ("Hidden by a reviewer", hidden_among),
        "no_vacancy": ("Not a vacancy", lambda jobs: jobs.filter(NO_VACANCY)),
    },
)


class ChangedOn(admin.SimpleListFilter):
    """The jobs behind one day of the desk's chart."""

    title = "day opened or closed"
    parameter_name = "changed_on"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        day = self.value()
        return [(day, day)] if day else []

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        day = self.value()
        if not day:
            return queryset
        try:
            start = datetime.combine(date.fromisoformat(day), time(), UTC)
            end = start + timedelta(days=1)
        except (ValueError, OverflowError):
            raise IncorrectLookupParameters from None
        news = Change.objects.filter(kind__in=["opened", "reopened", "closed"], backfill=False)
        return queryset.filter(pk__in=news.filter(at__gte=start, at__lt=end).values("job"))


def level_action(level: str) -> Any:
    @admin.action(description=f"Correct the level to: {LEVELS[level]}", permissions=["review"])
    def correct(model_admin: ReadOnlyAdmin, request: HttpRequest, jobs: QuerySet[Job]) -> HttpResponse | None:
        job_ids = [str(pk) for pk in jobs.values_list("pk", flat=True)[: MOST_AT_ONCE + 1]]
        if len(job_ids) > MOST_AT_ONCE:
            messages.warning(request, f"Nothing was changed. Select at most {MOST_AT_ONCE} jobs.")
            return None

        def change() -> str:
            for job_id in job_ids:
                on_jobs.override(job_id, "level", level, request.user.get_username(), "")
            return f"Corrected the level of {counted(len(job_ids), 'job')}. A job's own page can withdraw that."

        if request.POST.get("select_across") == "1":
            effects = [f"The level becomes {LEVELS[level].lower()}."]
            if question := model_admin.ask_first(request, jobs, "Correct", effects, change=change):
                return question
        attempt(request, change)
        return None

    correct.__name__ = f"make_{level}"
    return correct


class JobAdmin(JobPage):
    change_list_template = "admin/lists/index.html"
    paginator = BoundedPaginator
    list_display = ["job", "employer", "state", "seniority", "places", "first_seen_at"]
    list_display_links = None
    list_filter = ["status", VISIBILITY, LEVEL, ChangedOn]
    list_select_related = ["company"]
    search_fields = ["title"]
    search_help_text = (
        "A company's name, a job's id, or the address of a job or a board. To search titles, first click a company."
    )
    ordering = ["-pk"]  # A job's id starts with the time at which it was made.
    sortable_by = ()
    actions = [level_action(level) for level in LEVELS]

    def get_queryset(self, request: HttpRequest) -> Any:
        documents = listing(timezone.now()).filter(job=OuterRef("pk"))
        # For an EXISTS, PostgreSQL would first read the whole listing into a hash table.
        return super().get_queryset(request).annotate(public_id=Subquery(documents.values("job")[:1]))

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        """Search titles only within one company, because reading every job's title would be too slow."""
        search_term = text(search_term)
        if found := searching.jobs_at(search_term):
            return queryset.filter(pk__any=found), False
        if boards := searching.boards_at(search_term):
            return queryset.filter(pk__in=Member.objects.filter(occurrence__source__in=boards).values("job")), False
        if not search_term or "company" in request.GET:
            return super().get_search_results(request, queryset, search_term)
        companies = Company.objects.filter(name__icontains=search_term).values_list("pk", flat=True)
        return queryset.filter(company__any=list(companies)), False

    @admin.display(description="Title")
    def job(self, job: Job) -> str:
        return link(page_of(job), job.title)

    @admin.display(description="Company")
    def employer(self, job: Job) -> str:
        return link(list_of(self.model, company=job.company_id), job.company)

    @admin.display(description="Status")
    def state(self, job: Any) -> str:
        if job.hidden:
            return badge(HIDDEN)
        if job.status != Job.Status.ACTIVE or job.public_id:
            return badge(job.status)
        return badge("not_a_vacancy" if job.facts.get("vacancy") is False else "not_published")

    @admin.display(description="Level")
    def seniority(self, job: Job) -> str:
        return LEVELS[job.level]

    @admin.display(description="Places")
    def places(self, job: Job) -> str:
        return places_of(job)


class NewJobAdmin(JobAdmin):
    introduction = "Newest first. Select any whose level is wrong, and correct it. A correction survives rescans."
    list_display = ["job", "employer", "seniority", "places", "first_seen_at"]
    list_filter = [LEVEL]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).filter(document__status=Job.Status.ACTIVE, public_id__isnull=False)
