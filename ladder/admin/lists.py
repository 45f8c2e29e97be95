"""The lists that jobs and boards come from: staff's own, imported files, and those that are followed."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone

from ladder.actions import following, job_lists
from ladder.admin import job_import
from ladder.admin.adding import signed
from ladder.admin.base import ReadOnlyAdmin, attempt, back_to, link, list_of, posted
from ladder.admin.durations import time_since
from ladder.admin.listed_jobs import confirmed, level_field, publishing_field, recent, undo
from ladder.impact.wording import Report, Tone
from ladder.monitoring import health
from scans.claim import FETCHING_IS_OFF, fetching_is_on
from sources.errors import Refusal
from sources.models import JobList, ListedJob, Source

FOLLOWING = (
    "Ladder will fetch this address now and then every day, and add each board that it names."
    " Read the list’s terms first: a public list is not free to copy for that reason alone."
)
DISCOVERY_SECONDS = 10  # Someone is waiting for the page.
STOPPING = "Its approvals end, and its own rows leave the site. The boards that it added stay."


class FollowForm(forms.Form):
    url = forms.CharField(
        label="Address", help_text="Of a listings.json, a CSV, or a README with tables. A GitHub repository will do."
    )
    boards = publishing_field(
        "Reason to approve its boards",
        "With a reason, each board that it adds in the next year may be fetched and published."
        " Where a row gives only a posting’s id, its page is fetched to find the board."
        " Without a reason, each waits for an operator.",
    )
    rows = publishing_field(
        "Reason to publish its own rows",
        "With a reason, its rows that no board of ours carries are published too. That copies its authors’ work.",
    )
    level = level_field()


class JobListAdmin(ReadOnlyAdmin):
    title = "Lists"
    introduction = "Jobs that staff added or imported, and the public lists that are read every day."
    list_display = ["name", "kind_of", "job_count", "last_read", "result"]
    ordering = ["name"]
    record_template = "admin/lists/list.html"
    change_list_template = "admin/lists/index.html"

    def get_queryset(self, request: HttpRequest) -> Any:
        current = Q(jobs__state=ListedJob.State.LISTED, jobs__ends_at__gt=timezone.now())
        return super().get_queryset(request).annotate(current=Count("jobs", filter=current))

    @admin.display(description="Kind", ordering="kind")
    def kind_of(self, job_list: JobList) -> str:
        return "No longer followed" if job_list.url and not job_list.is_followed else job_list.get_kind_display()

    @admin.display(description="Own jobs", ordering="current")
    def job_count(self, job_list: Any) -> str:
        return link(list_of(ListedJob, job_list__id__exact=job_list.pk), job_list.current)

    @admin.display(description="Last read", ordering="read_at")
    def last_read(self, job_list: JobList) -> str:
        return f"{time_since(job_list.read_at)} ago" if job_list.read_at else ""

    @admin.display(description="Result")
    def result(self, job_list: JobList) -> str:
        return f"It could not be read. {job_list.error}" if job_list.error else job_list.outcome

    def page_context(self, request: HttpRequest, record: JobList) -> dict[str, Any]:
        now = timezone.now()
        return {
            "kind": self.kind_of(record),
            "terms": following.terms_in_words(record, now) if record.is_followed else [],
            "held": record.jobs.current(now).filter(is_held=True).count(),
            "jobs_url": list_of(ListedJob, job_list__id__exact=record.pk),
            "sources_url": list_of(Source, q=f"@{record.name}"),
            "boards": record.boards.count(),
            "changes": recent(record.changes.all()),
        }

    def get_urls(self) -> list[URLPattern]:
        return [
            path("import/", self.admin_site.admin_view(self.import_view), name="import_jobs"),
            self.decision_route("int", "decide_list", self.decide),
            *super().get_urls(),
        ]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_operate_permission(request):
            raise PermissionDenied
        return job_import.upload(self, request)

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_operate_permission(request):
            raise PermissionDenied
        form = FollowForm(request.POST or None, initial={"url": request.GET.get("url")}, label_suffix="")
        if form.is_valid():
            given = form.cleaned_data
            approvals = signed(request, given["boards"]), signed(request, given["rows"])
            try:
                job_list = following.follow(given["url"], request.user.get_username(), *approvals, given["level"])
            except Refusal as refusal:
                form.add_error("url", str(refusal))
            else:
                attempt(request, partial(read_now, job_list))
                return back_to(job_list)
        return self.page(
            request, "admin/lists/follow.html", "Follow a list", form=form, effects=[FOLLOWING], button="Follow"
        )

    def decide(self, request: HttpRequest, job_list: JobList) -> HttpResponse:
        if not self.has_operate_permission(request):
            raise PermissionDenied
        by = request.user.get_username()
        match posted(request, "action"):
            case "read":
                attempt(request, partial(read_now, job_list))
                return back_to(job_list)
            case "remove":
                stop = partial(following.unfollow, job_list, by)
                return confirmed(self, request, job_list, f"Stop following {job_list}?", stop, STOPPING)
            case "accept":
                accept = partial(job_lists.accept_loss, job_list, by)
                effect = "The jobs that it lacks are closed. Any that it lists again come back."
                return confirmed(self, request, job_list, f"Accept that {job_list} has shrunk?", accept, effect)
        return undo(self, request, job_list)


def read_now(job_list: JobList) -> Report:
    """A large list takes longer than a page should, so it is left to the scheduler if one is running."""
    if not job_list.is_followed:
        raise Refusal(f"{job_list} is not followed.")
    if not fetching_is_on():
        return Report(f"{job_list} is followed, but was not read. {FETCHING_IS_OFF}", Tone.WARNING)
    if health.vitals(timezone.now()).scheduler == "running":
        following.make_due(job_list)
        return Report(f"{job_list} is followed, and the scheduler reads it next. Reload this page to see the result.")
    read = following.read_list(job_list, DISCOVERY_SECONDS)
    return Report(read.in_words(), Tone.WARNING if read.error else Tone.SUCCESS)
