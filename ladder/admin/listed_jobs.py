"""Jobs that no board of ours carries: adding one by hand, and editing, removing or restoring any of them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.utils import timezone

from ladder.actions import on_listed_jobs
from ladder.actions.on_listed_jobs import Changed
from ladder.admin.adding import signed
from ladder.admin.asking import ask
from ladder.admin.base import ReadOnlyAdmin, attempt, back_to, badge, choice_filter, page_of, posted, tell
from ladder.impact.measuring import measure
from ladder.impact.wording import Report, Tone, in_words
from ladder.pipeline.listed import with_public_ids
from sources.errors import Refusal
from sources.models import ListChange, ListedJob
from sources.source_list.job_values import LEVELS, written_form

CHANGES_SHOWN = 20
DAY = forms.TextInput({"type": "date"})
SHOW = choice_filter(
    "show",
    {
        "listed": ("Listed", lambda jobs: jobs.current(timezone.now())),
        "held": ("Missing from a shrunken list", lambda jobs: jobs.current(timezone.now()).filter(is_held=True)),
        "left": ("Ended, dropped or removed", lambda jobs: jobs.exclude(state="listed", ends_at__gt=timezone.now())),
        "all": ("Everything", lambda jobs: jobs),
    },
    default="listed",
)


def level_field() -> forms.ChoiceField:
    return forms.ChoiceField(required=False, choices={"": "Tell from the title", **LEVELS})


def publishing_field(label: str = "Reason for approval", help_text: str = "") -> forms.CharField:
    usual = "With a reason, publishing is allowed for a year, where nothing is decided yet."
    return forms.CharField(
        required=False, widget=forms.Textarea({"rows": 2}), label=label, help_text=help_text or usual
    )


class JobForm(forms.Form):
    company = forms.CharField()
    title = forms.CharField()
    url = forms.CharField(label="Address", help_text="Where people apply. It is not fetched.")
    locations = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}), help_text="One place to a line.")
    level = level_field()
    description = forms.CharField(required=False, widget=forms.Textarea({"rows": 6}), help_text="Plain text or HTML.")
    terms = forms.CharField(required=False, help_text="Such as “Summer 2027”.")
    pay = forms.CharField(required=False, help_text="Such as “$30 an hour”.")
    work_mode = forms.CharField(required=False, help_text="Remote, hybrid or onsite.")
    sponsorship = forms.CharField(required=False, help_text="Offered, not offered, or citizens only.")
    deadline = forms.CharField(required=False, widget=DAY, help_text="The last day to apply, which the site shows.")
    until = forms.CharField(
        required=False,
        widget=DAY,
        label="Last day on the site",
        help_text="If empty, the deadline, or else 60 days on.",
    )
    approval = publishing_field()


def undo(pages: ReadOnlyAdmin, request: HttpRequest, record: Any) -> HttpResponse:
    """Undo one of the changes that are shown on a job's or a list's page."""
    number = posted(request, "change")
    change = get_object_or_404(record.changes, pk=number if number.isdecimal() else None)
    if change.jobs.count() > 1 and not pages.has_operate_permission(request):  # An import is an operator's.
        raise PermissionDenied
    revert = partial(on_listed_jobs.revert, change.pk, request.user.get_username())
    return confirmed(pages, request, record, f"Undo change {change.pk}?", revert, change.summary)


def confirmed(
    pages: ReadOnlyAdmin, request: HttpRequest, record: Any, question: str, change: Callable[[], str], effect: str
) -> HttpResponse:
    if asking := ask(pages, request, record, question, change, [effect]):
        return asking
    attempt(request, change)
    return back_to(record)


def recent(changes: QuerySet[ListChange]) -> QuerySet[ListChange]:
    return changes.defer("before").order_by("-pk")[:CHANGES_SHOWN]


class ListedJobAdmin(ReadOnlyAdmin):
    title = "Listed jobs"
    introduction = "These came from staff or from a list, and not from a board."
    list_display = ["job", "company", "job_list", "status", "ends"]
    list_filter = [SHOW, "job_list"]
    list_select_related = ["job_list", "source__company"]
    search_fields = ["given__title", "given__url", "source__company__name"]
    ordering = ["-pk"]
    record_template = "admin/lists/job.html"
    change_list_template = "admin/lists/index.html"

    @admin.display(description="Job")
    def job(self, job: ListedJob) -> str:
        return str(job.given["title"])

    @admin.display(description="Company", ordering="source__company__name")
    def company(self, job: ListedJob) -> str:
        return job.source.company.name

    @admin.display(description="State")
    def status(self, job: ListedJob) -> str:
        now = timezone.now()
        is_waiting = job.status(now) == job.State.LISTED and not job.source.may("publish", now)
        return badge("unapproved" if is_waiting else job.status(now))

    @admin.display(description="Last day", ordering="ends_at")
    def ends(self, job: ListedJob) -> object:
        return job.last_day

    def page_context(self, request: HttpRequest, record: ListedJob) -> dict[str, Any]:
        now = timezone.now()
        return {
            "details": record.details,
            "given": {
                name.replace("_", " ").capitalize(): value
                for name, value in written_form(record.details).items()
                if value and name != "url"
            },
            "status": record.status(now),
            "may_publish": record.source.may("publish", now),
            "public_id": with_public_ids(ListedJob.objects.filter(pk=record.pk)).get().public_id,
            "changes": recent(record.changes.all()),
        }

    def get_urls(self) -> list[URLPattern]:
        return [
            path("<int:pk>/edit/", self.admin_site.admin_view(self.edit_view), name="edit_listed_job"),
            self.decision_route("int", "decide_listed_job", self.decide),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        suggested = {name: request.GET.get(name, "") for name in ("company", "url")}
        return self.form_page(request, "Add a job", suggested, on_listed_jobs.add_job, button="Add")

    def edit_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        job = get_object_or_404(ListedJob, pk=pk)
        effects = (
            [] if job.job_list.kind == "by_hand" else ["Once it is edited, its list no longer changes its details."]
        )
        edit = partial(on_listed_jobs.edit_job, job)
        shown = {"button": "Save", "back": page_of(job), "effects": effects}
        return self.form_page(request, f"Edit {job}", written_form(job.details), edit, **shown)

    def form_page(
        self, request: HttpRequest, title: str, initial: dict[str, str], save: Callable[..., Changed], **shown: Any
    ) -> HttpResponse:
        if not self.has_review_permission(request):
            raise PermissionDenied
        form = JobForm(request.POST or None, initial=initial, label_suffix="")
        if not self.has_operate_permission(request):
            del form.fields["approval"]
        if form.is_valid():
            approval = signed(request, form.cleaned_data.pop("approval", ""))
            try:
                changed, impact = measure(lambda: save(form.cleaned_data, request.user.get_username(), "", approval))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
            else:
                tone = Tone.WARNING if changed.waits_for else Tone.SUCCESS
                tell(request, Report(f"{changed.in_words()} {in_words(impact)}", tone))
                return back_to(changed.job)
        return self.page(request, "admin/confirm.html", title, form=form, **shown)

    def decide(self, request: HttpRequest, job: ListedJob) -> HttpResponse:
        if "change" in request.POST:
            return undo(self, request, job)
        if posted(request, "action") == "remove":
            change = on_listed_jobs.remove_job
            question, effect = f"Remove {job}?", "It stays off the site even if its list still has it."
        else:
            change = on_listed_jobs.restore_job
            question, effect = f"List {job} again?", "It keeps its public address."
        by = request.user.get_username()
        return confirmed(self, request, job, question, lambda: change(job, by).in_words(), effect)
