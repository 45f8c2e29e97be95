"""Importing a list of boards, after a preview of what each row would do."""

from dataclasses import astuple
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone

from ladder.admin.base import list_of
from ladder.operations import import_sources
from sources.errors import Refusal
from sources.models import Source
from sources.policy import Signature
from sources.registry import Entry, count_results, summarise
from sources.source_list import Columns, read_source_list

# The preview lists every row, and carries them to the confirmation.
MOST_ROWS = 10_000
SALT = "ladder.upload"


class UploadForm(forms.Form):
    file = forms.FileField(help_text="CSV, xlsx, a listings.json, or one address a line.")
    url_column = forms.CharField(initial="url", label="Column of addresses")
    company_column = forms.CharField(required=False, label="Column of companies", help_text="If it is not “company”.")
    approval = forms.CharField(
        required=False, label="Reason for approval", help_text="Without it, the sources wait for a policy decision."
    )


def upload(request: HttpRequest, page: dict[str, Any]) -> HttpResponse:
    if "previewed" in request.POST:
        return confirm(request)
    form = UploadForm(request.POST or None, request.FILES or None, label_suffix="")
    if form.is_valid():
        given = form.cleaned_data
        try:
            entries = read_source_list(given["file"], Columns(given["url_column"], given["company_column"]))
            if len(entries) > MOST_ROWS:
                raise Refusal(f"This page takes {MOST_ROWS:,} rows. Use `ladder import_sources` for more.")
        except Refusal as refusal:
            form.add_error("file", str(refusal))
        else:
            additions = sorted(import_sources(entries, dry_run=True), key=lambda addition: not addition.problem)
            previewed = signing.dumps([[astuple(one) for one in entries], given["approval"]], salt=SALT, compress=True)
            preview = {
                "title": "Nothing is stored yet",
                "additions": additions,
                "counts": count_results(additions),
                "previewed": previewed,
            }
            return TemplateResponse(request, "admin/preview.html", page | preview)
    return TemplateResponse(
        request, "admin/confirm.html", page | {"title": "Import sources", "form": form, "button": "Preview"}
    )


def confirm(request: HttpRequest) -> HttpResponse:
    try:
        rows, reason = signing.loads(request.POST["previewed"], salt=SALT)
    except signing.BadSignature:
        messages.warning(request, "The preview was altered, so nothing was imported.")
        return redirect(request.path)
    approval = reason and Signature(request.user.get_username(), reason, timezone.now())
    messages.success(request, summarise(import_sources([Entry(*row) for row in rows], approval)))
    return redirect(list_of(Source))
