"""Counts of apply clicks."""

from datetime import timedelta

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone

from api import clicks
from api.feeds import BYTE_ORDER_MARK
from jobs.models import Job
from ladder.admin.base import ReadOnlyAdmin, link, page_of
from ladder.admin.exports import download

DAYS_SHOWN = 30
MOST_ROWS = 200


def day_field(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"))


class ClicksForm(forms.Form):
    by = forms.ChoiceField(choices={name: grouping.label for name, grouping in clicks.GROUPINGS.items()})
    since = day_field("From")
    until = day_field("To")


class ClickCountAdmin(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.counts_page), name="api_clickcount_changelist")]

    def counts_page(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        usual = {"by": "job", "since": timezone.now().date() - timedelta(days=DAYS_SHOWN - 1)}
        form = ClicksForm(usual | request.GET.dict(), label_suffix="")
        if not form.is_valid():
            return self.page(request, "admin/clicks.html", "Apply clicks", form=form)
        by = form.cleaned_data["by"]
        counts = clicks.between(form.cleaned_data["since"], form.cleaned_data["until"])
        if "csv" in request.GET:
            return download(f"clicks-by-{by}.csv", BYTE_ORDER_MARK + "".join(clicks.as_csv(counts, by)), "text/csv")
        rows = [dict(zip(clicks.header(by), row, strict=True)) for row in clicks.rows(counts, by)[: MOST_ROWS + 1]]
        for row in rows:
            if "job_id" in row:
                row["job"] = link(page_of(Job(pk=row["job_id"])), row["title"])
        shown = {"rows": rows[:MOST_ROWS], "has_more": len(rows) > MOST_ROWS, "total": clicks.total(counts)}
        return self.page(request, "admin/clicks.html", "Apply clicks", form=form, **shown)
