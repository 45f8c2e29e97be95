from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils import timezone

from api.search.publication import published
from jobs.merger import HIDDEN
from jobs.models import Change, Job, Member
from ladder.actions import on_jobs
from ladder.actions.job_verbs import carry_out
from ladder.admin import corrections, searching
from ladder.admin.asking import ask
from ladder.admin.base import (
    MOST_AT_ONCE,
    BoundedPaginator,
    ReadOnlyAdmin,
    attempt,
    back_to,
    badge,
    choice_filter,
    field_filter,
    link,
    list_of,
    page_of,
    posted,
)
from ladder.admin.rows import show_row
from ladder.monitoring.explanation import Explanation, explain, places_of
from sources.errors import Refusal
from sources.facts.level import Level
from sources.models import Company, Source
from sources.plurals import counted
from sources.text import text

LEVELS = {level.value: level.replace("_", " ").capitalize() for level in Level}
LEVEL = field_filter("level", LEVELS)
OTHER_LABELS = {"description_html": "Description", "apply_url": "Apply link", HIDDEN: "Hidden"}
QUESTIONS = {"merge": "Merge these jobs?", "split": "Split this job?", "undo": "Undo this decision?"}


def hidden_among(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """It starts from the overrides, which are few, because `hidden` has no index."""
    marked = Member.objects.filter(occurrence__overrides__field=HIDDEN)
    return jobs.filter(hidden=True, pk__in=marked.values("job"))


VISIBILITY = choice_filter("visibility", {HIDDEN: ("Hidden by a reviewer", hidden_among)})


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


class JobAdmin(ReadOnlyAdmin):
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
    record_template = "admin/job.html"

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
    def state(self, job: Job) -> str:
        return badge(HIDDEN if job.hidden else job.status)

    @admin.display(description="Level")
    def seniority(self, job: Job) -> str:
        return LEVELS[job.level]

    @admin.display(description="Places")
    def places(self, job: Job) -> str:
        return places_of(job)

    def page_context(self, request: HttpRequest, record: Job) -> dict[str, Any]:
        if record.merged_into_id:
            return {}
        story = explain(record)
        sources = Source.objects.in_bulk(posting["source_id"] for posting in story["postings"])
        return {
            "story": story,
            "postings": [(posting, sources[posting["source_id"]]) for posting in story["postings"]],
            "fields": field_rows(story),
            "is_published": published(timezone.now()).filter(job=record).exists(),
        }

    def get_urls(self) -> list[URLPattern]:
        name = self.opts.model_name
        guarded = self.admin_site.admin_view
        return [
            self.decision_route("uuid", f"decide_{name}", self.decide),
            path("<uuid:pk>/correct/<slug:field>/", guarded(self.correct), name=f"correct_{name}"),
            path("row/<int:snapshot_id>/<int:row>/", guarded(self.row), name=f"row_of_{name}"),
            *super().get_urls(),
        ]

    def correct(self, request: HttpRequest, pk: UUID, field: str) -> HttpResponse:
        if not self.has_review_permission(request):
            raise PermissionDenied
        job = get_object_or_404(Job, pk=pk)
        if field not in corrections.LABELS or job.merged_into_id:
            return back_to(job)
        return corrections.correct(self, request, job, field)

    def row(self, request: HttpRequest, snapshot_id: int, row: int) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return show_row(self, request, snapshot_id, row)

    def decide(self, request: HttpRequest, job: Job) -> HttpResponse:
        """Turn a form on the job's page into the arguments that `ladder job` takes, and carry that out."""
        verb, _, subject = posted(request, "action").partition(" ")
        arguments = subject.split()
        if verb != "undo":  # It names a decision, and no job.
            arguments.insert(0, str(job.pk))
        if verb in ("merge", "distinct"):
            arguments.append(searching.job_id_in(text(posted(request, "other"))))

        def change() -> str:
            return carry_out(verb, arguments, request.user.get_username(), posted(request, "note"))

        question = QUESTIONS.get(verb)
        if question and (asking := ask(self, request, job, question, change, cautions(verb, arguments))):
            return asking
        attempt(request, change)
        return back_to(on_jobs.find_member(str(job.pk)).job)


def cautions(verb: str, arguments: list[str]) -> list[str]:
    """Which jobs a merge or a split is about, and what becomes of a hidden one."""
    jobs = []
    for job_id in arguments if verb == "merge" else arguments[:1]:
        with suppress(Refusal):  # The change itself says so.
            jobs.append(on_jobs.find_member(job_id).job)
    lines = [f"“{job.title}” at {job.company}{' is hidden' if job.hidden else ''}." for job in jobs]
    if any(job.hidden for job in jobs):
        lines.append("A merged job is hidden if the older one is." if verb == "merge" else "Each part stays hidden.")
    return lines


def field_rows(story: Explanation) -> list[dict[str, object]]:
    """The story's fields under their labels, with a row for each unknown one, so that it can be corrected too."""
    rows = []
    for field, label in (corrections.LABELS | OTHER_LABELS).items():
        correctable = field in corrections.LABELS
        entries = [entry for entry in story["fields"] if entry["field"] == field]
        if correctable and not entries:
            why = story["why_level_is_unknown"] if field == "level" else ""
            entries = [{"field": field, "why": why}]
        rows += [entry | {"label": label, "correctable": correctable} for entry in entries]
    return rows


class NewJobAdmin(JobAdmin):
    introduction = "Newest first. Select any whose level is wrong, and correct it. A correction survives rescans."
    list_display = ["job", "employer", "seniority", "places", "first_seen_at"]
    list_filter = [LEVEL]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).filter(document__status=Job.Status.ACTIVE)
