"""Adding one board, or a list of them after a preview of what each row would do."""

from dataclasses import astuple
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from ladder.actions.on_sources import import_sources
from ladder.admin.base import ReadOnlyAdmin, back_to, list_of
from sources.adapters import recognise
from sources.errors import Refusal
from sources.models import Source
from sources.policy import Signing
from sources.registry import MAX_NAME, Addition, Entry, awaiting_decision, count_results, summarise
from sources.source_list import Columns, read_source_list

# The preview lists every row, and passes them all on to the confirmation in one signed field.
MOST_ROWS = 10_000
MOST_NAMED = 20
SALT = "ladder.upload"


def approval_field() -> forms.CharField:
    return forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2}),
        label="Reason for approval",
        help_text="Allows fetching and publishing for a year. Without it, a new source waits for a policy decision.",
    )


class AddForm(forms.Form):
    url = forms.CharField(label="Address", help_text="Of the employer's board, or of any posting on it.")
    company = forms.CharField(required=False, max_length=MAX_NAME, help_text="Guessed from the board if left empty.")
    approval = approval_field()

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        try:
            recognise(url)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        return url


class UploadForm(forms.Form):
    file = forms.FileField(help_text="CSV, xlsx, a listings.json, or one address a line.")
    url_column = forms.CharField(initial="url", label="Column of addresses")
    company_column = forms.CharField(required=False, label="Column of companies", help_text="If it is not “company”.")
    approval = approval_field()


def add(request: HttpRequest, entries: list[Entry], reason: str, *, alone: bool = False) -> list[Addition]:
    approval = Signing(request.user.get_username(), reason, timezone.now()) if reason else None
    additions = import_sources(entries, approval, alone=alone)
    messages.success(request, summarise(additions))
    if waiting := list(awaiting_decision(additions)):
        more = f" and {len(waiting) - MOST_NAMED} more" if len(waiting) > MOST_NAMED else ""
        messages.warning(
            request,
            f"These look private by their names, so they were not approved: {', '.join(waiting[:MOST_NAMED])}{more}."
            " If one is meant for the public, open it and approve it there.",
        )
    return additions


def add_one(pages: ReadOnlyAdmin, request: HttpRequest) -> HttpResponse:
    form = AddForm(request.POST or None, label_suffix="")
    if not form.is_valid():
        return pages.page(request, "admin/confirm.html", "Add a source", form=form, button="Add")
    given = form.cleaned_data
    [addition] = add(request, [Entry(given["url"], given["company"])], given["approval"], alone=True)
    assert addition.source
    return back_to(addition.source)


def upload(pages: ReadOnlyAdmin, request: HttpRequest) -> HttpResponse:
    if "previewed" in request.POST:
        return confirm(request)
    form = UploadForm(request.POST or None, request.FILES or None, label_suffix="")
    if form.is_valid():
        try:
            return pages.page(request, "admin/preview.html", "Nothing is stored yet", **preview(form.cleaned_data))
        except Refusal as refusal:
            form.add_error("file", str(refusal))
    return pages.page(request, "admin/confirm.html", "Import sources", form=form, button="Preview")


def preview(given: dict[str, Any]) -> dict[str, Any]:
    entries = read_source_list(given["file"], Columns(given["url_column"], given["company_column"]))
    if len(entries) > MOST_ROWS:
        raise Refusal(f"This page takes {MOST_ROWS:,} rows. Use `ladder import_sources` for more.")
    additions = sorted(
        import_sources(entries, dry_run=True), key=lambda addition: not (addition.remark or addition.note)
    )
    previewed = signing.dumps([[astuple(one) for one in entries], given["approval"]], salt=SALT, compress=True)
    return {"additions": additions, "counts": count_results(additions), "previewed": previewed}


def confirm(request: HttpRequest) -> HttpResponse:
    try:
        rows, reason = signing.loads(request.POST["previewed"], salt=SALT)
    except signing.BadSignature:
        messages.warning(request, "The preview was altered, so nothing was imported.")
        return redirect(request.path)
    add(request, [Entry(*row) for row in rows], reason)
    return redirect(list_of(Source))
