from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Func, OuterRef, Subquery
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import timezone

from jobs.models import Job
from ladder.admin import dashboard
from ladder.admin.base import back_to, badge, choice_filter, list_of
from ladder.admin.scans import size_chart
from ladder.admin.source_actions import SourceActions
from ladder.admin.upload import upload
from ladder.operations import import_sources
from ladder.reviews.models import ReviewTask
from scans.models import Occurrence, Scan
from sources.adapters import ADAPTERS, recognise
from sources.models import PolicyDecision, Source
from sources.policy import Signature
from sources.registry import MAX_NAME, Entry

SCANS_SHOWN = 10
VENDOR = choice_filter(
    "vendor", {name: (name, partial(lambda v, rows: rows.filter(vendor=v), name)) for name in ADAPTERS}
)
TROUBLE = choice_filter(
    "trouble",
    {
        "held": ("Held", lambda rows: rows.filter(holds__isnull=False, holds__ended_at=None)),
        "failing": ("Failing", lambda rows: rows.enabled().filter(consecutive_failures__gt=0)),
        "unapproved": ("May not be fetched", lambda rows: rows.enabled().exclude(fetch_until__gt=timezone.now())),
        "lapsing": (
            "About to lapse",
            lambda rows: rows.filter(pk__in=PolicyDecision.objects.lapsing(timezone.now()).values("source")),
        ),
        "due": ("Due", lambda rows: rows.due(timezone.now())),
    },
)
FRESHNESS = choice_filter(
    "freshness",
    {
        key: (label, partial(lambda k, rows: rows.enabled().filter(dashboard.freshness(k, timezone.now())), key))
        for key, (label, *_) in (dashboard.FRESHNESS | {"stale": (dashboard.STALE,)}).items()
    },
)


def active_postings() -> Any:
    return Occurrence.objects.still_open().filter(source=OuterRef("pk"), status=Occurrence.Status.ACTIVE)


class AddSourceForm(forms.Form):
    url = forms.CharField(label="Address", help_text="Of the employer's board, or of any posting on it.")
    company = forms.CharField(required=False, max_length=MAX_NAME, help_text="Guessed from the board if left empty.")
    approval = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2}),
        label="Reason for approval",
        help_text="Allows fetching and publishing for a year. Without it, the source waits for a policy decision.",
    )

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        try:
            recognise(url)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        return url


class SourceAdmin(SourceActions):
    list_display = ["label", "company", "state", "postings", "last_success_at", "problem"]
    list_filter = ["status", VENDOR, TROUBLE, FRESHNESS]
    list_select_related = ["company"]
    search_fields = ["token", "company__name"]
    ordering = ["vendor", "key"]
    actions = ["scan", "pause", "resume", "retire", "approve", "renew", "revoke", "exempt"]
    fields = ["status"]
    change_form_template = "admin/source.html"
    change_list_template = "admin/sources.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_operate_permission(request)

    def get_queryset(self, request: HttpRequest) -> Any:
        count = Subquery(active_postings().values(n=Func("pk", function="count")))
        return super().get_queryset(request).annotate(active=count)

    @admin.display(description="Source", ordering="key")
    def label(self, source: Source) -> str:
        return source.name

    @admin.display(description="Status", ordering="status")
    def state(self, source: Source) -> str:
        return badge(source.status)

    @admin.display(description="Postings")
    def postings(self, source: Any) -> int:
        return int(source.active)

    @admin.display(description="Trouble")
    def problem(self, source: Source) -> str:
        return source.last_error if source.failing_since else ""

    def page_context(self, request: HttpRequest, record: Source) -> dict[str, Any]:
        actions: Any = self.get_actions(request)
        pointless = {"resume"} if record.is_enabled else {"scan", "pause"}
        return {
            "buttons": [(name, label) for _, name, label in actions.values() if name not in pointless],
            "links": {
                "All scans": list_of(Scan, source=record.pk),
                "The company’s jobs": list_of(Job, company=record.company_id),
                "Tasks": list_of(ReviewTask, source=record.pk, show="all"),
                "Policy decisions": list_of(PolicyDecision, source=record.pk),
            },
            "size_chart": size_chart(record),
            "scans": record.scans.order_by("-started_at", "-pk")[:SCANS_SHOWN],
            "decisions": record.decisions.standing().order_by("kind"),
        }

    def get_urls(self) -> list[URLPattern]:
        return [path("import/", self.admin_site.admin_view(self.import_view), name="upload"), *super().get_urls()]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return upload(request, {**self.admin_site.each_context(request), "opts": self.opts})

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = AddSourceForm(request.POST or None, label_suffix="")
        if not form.is_valid():
            page = {**self.admin_site.each_context(request), "title": "Add a source", "form": form, "button": "Add"}
            return TemplateResponse(request, "admin/confirm.html", page | {"opts": self.opts})
        given = form.cleaned_data
        approval = given["approval"] and Signature(request.user.get_username(), given["approval"], timezone.now())
        [addition] = import_sources([Entry(given["url"], given["company"])], approval)
        assert addition.source
        messages.success(request, f"{addition.source}: {addition.result.replace('_', ' ')}.")
        return back_to(addition.source)
