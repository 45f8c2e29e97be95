from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from jobs.merger import HIDDEN
from jobs.models import Change, Job
from jobs.overrides import FIELDS
from ladder.actions import on_jobs
from ladder.actions.job_verbs import carry_out
from ladder.admin.base import (
    MOST_AT_ONCE,
    BoundedPaginator,
    ReadOnlyAdmin,
    attempt,
    back_to,
    badge,
    field_filter,
    link,
    list_of,
    page_of,
    posted,
)
from ladder.monitoring.explanation import explain, places_of
from sources.facts.level import Level
from sources.models import Company
from sources.text import text

LEVELS = {level.value: level.replace("_", " ").capitalize() for level in Level}
LEVEL = field_filter("level", LEVELS)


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
        effects = [f"Their level becomes {LEVELS[level].lower()}."]
        selected_all = request.POST.get("select_across") == "1"
        question = model_admin.ask_first(request, jobs, "Correct", effects) if selected_all else None
        if question:
            return question

        def change() -> str:
            for job_id in job_ids:
                on_jobs.override(job_id, "level", level, request.user.get_username(), "")
            return f"Corrected {len(job_ids)} job(s). A job's own page can withdraw that."

        attempt(request, change)
        return None

    correct.__name__ = f"make_{level}"
    return correct


class JobAdmin(ReadOnlyAdmin):
    paginator = BoundedPaginator
    list_display = ["job", "employer", "state", "seniority", "places", "first_seen_at"]
    list_display_links = None
    list_filter = ["status", LEVEL, ChangedOn]
    list_select_related = ["company"]
    search_fields = ["title"]
    search_help_text = "A company's name or a job's id. To search titles, first click a company."
    ordering = ["-pk"]  # A job's id starts with the time at which it was made.
    sortable_by = ()
    actions = [level_action(level) for level in LEVELS]
    record_template = "admin/job.html"

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        """Search titles only within one company, because reading every job's title would be too slow."""
        if not search_term or "company" in request.GET:
            return super().get_search_results(request, queryset, search_term)
        with suppress(ValueError):
            return queryset.filter(pk=UUID(search_term.strip())), False
        companies = Company.objects.filter(name__icontains=text(search_term)).values_list("pk", flat=True)
        return queryset.filter(company__any=list(companies)), False

    @admin.display(description="Title")
    def job(self, job: Job) -> str:
        return link(page_of(job), job.title)

    @admin.display(description="Company")
    def employer(self, job: Job) -> str:
        return link(list_of(self.model, company=job.company_id), job.company)

    @admin.display(description="Status")
    def state(self, job: Job) -> str:
        return badge(HIDDEN if job.hidden else job.status)

    @admin.display(description="Level")
    def seniority(self, job: Job) -> str:
        return LEVELS[job.level]

    @admin.display(description="Places")
    def places(self, job: Job) -> str:
        return places_of(job)

    def page_context(self, request: HttpRequest, record: Job) -> dict[str, Any]:
        return {"story": None if record.merged_into_id else explain(record), "overridable": FIELDS}

    def get_urls(self) -> list[URLPattern]:
        return [self.decision_route("uuid", f"decide_{self.opts.model_name}", self.decide), *super().get_urls()]

    def decide(self, request: HttpRequest, job: Job) -> HttpResponse:
        """Turn a form on the job's page into the arguments that `ladder job` takes, and carry that out."""
        verb, _, subject = posted(request, "action").partition(" ")
        arguments = subject.split()
        if verb != "undo":  # It names a decision, and no job.
            arguments.insert(0, str(job.pk))
        if verb == "set":
            arguments += [text(posted(request, "field")), text(posted(request, "value"))]
        elif verb in ("merge", "distinct"):
            arguments.append(text(posted(request, "other")))
        attempt(request, lambda: carry_out(verb, arguments, request.user.get_username(), posted(request, "note")))
        return back_to(on_jobs.find_member(str(job.pk)).job)


class NewJobAdmin(JobAdmin):
    introduction = "Newest first. Select any whose level is wrong, and correct it. A correction survives rescans."
    list_display = ["job", "employer", "seniority", "places", "first_seen_at"]
    list_filter = [LEVEL]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).filter(document__status=Job.Status.ACTIVE)
