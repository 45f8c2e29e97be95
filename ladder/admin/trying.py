"""The page that tries a board without adding it."""

import io
import zipfile
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from ladder.actions import trial_case, trial_tables
from ladder.actions.trying import Trial, board_at, outcome_in_words, try_source
from ladder.admin.adding import VENDORS
from ladder.admin.base import ReadOnlyAdmin
from scans.models import Scan
from sources.adapters import ADAPTERS
from sources.errors import Refusal

SECONDS = 20  # Someone is waiting for the page.
ROWS_SHOWN = 300


class TrialForm(forms.Form):
    url = forms.CharField(label="Address", help_text="Of the employer's board or careers page, or of any posting.")
    reason = forms.CharField(label="Why you may fetch it", help_text="This allows one walk, and approves nothing.")
    vendor = forms.ChoiceField(
        required=False, choices=VENDORS, help_text="Choose one only for a board on the employer's own domain."
    )


def try_board(pages: ReadOnlyAdmin, request: HttpRequest) -> HttpResponse:
    if not pages.has_operate_permission(request):
        raise PermissionDenied
    form = TrialForm(request.POST or None, label_suffix="")
    shown: dict[str, object] = {}
    if form.is_valid():
        given = form.cleaned_data
        try:
            trial = try_source(given["url"], given["vendor"], SECONDS)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            if "download" in request.POST:
                return as_download(trial)
            query = urlencode(address_to_add(trial, given["url"], given["vendor"]))
            shown = result_of(trial) | {"add_url": f"{reverse('admin:sources_source_add')}?{query}"}
    return pages.page(request, "admin/trial.html", "Try a board", form=form, seconds=SECONDS, **shown)


def address_to_add(trial: Trial, url: str, vendor: str) -> dict[str, str]:
    """A board that had to be looked for is added by its own address."""
    if board_at(url, vendor):
        return {"url": url, "vendor": vendor}
    return {"url": ADAPTERS[trial.board.vendor].careers_url(trial.board), "vendor": trial.board.vendor}


def result_of(trial: Trial) -> dict[str, object]:
    tables = [
        ("What would be published", trial_tables.JOB_COLUMNS, trial_tables.job_rows(trial)),
        ("Requests", trial_tables.REQUEST_COLUMNS, trial_tables.request_rows(trial)),
    ]
    return {
        "outcome": outcome_in_words(trial),
        "went_wrong": trial.walk.verdict.state != Scan.State.COMMITTED,
        "tables": [(name, columns, rows[:ROWS_SHOWN], len(rows)) for name, columns, rows in tables if rows],
    }


def as_download(trial: Trial) -> HttpResponse:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        for name, content in trial_case.files_of(trial).items():
            files.writestr(name, content)
    name = slugify(f"{trial.board.vendor} {trial.board.token}")
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.zip")}
    return HttpResponse(archive.getvalue(), "application/zip", headers=headers)
