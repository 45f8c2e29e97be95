"""Adding one board, or a list of them after a preview of what each row would do."""

from dataclasses import astuple
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html

from ladder.actions.discovery import discover
from ladder.actions.on_sources import import_sources
from ladder.admin.base import ReadOnlyAdmin, attempt, back_to, list_of, tell
from ladder.admin.source_actions import private_ones
from ladder.impact.wording import Report, Tone
from scans.claim import FETCHING_IS_OFF, fetching_is_on
from sources.adapters import ADAPTERS, LeftOut, UnreadableUrl, UnsupportedUrl, recognise
from sources.company_names import MAX_NAME
from sources.errors import Refusal
from sources.models import Source
from sources.policy import Signing
from sources.registry import (
    Addition,
    Entry,
    Result,
    approvals_in_words,
    awaiting_decision,
    count_results,
    summarise,
)
from sources.source_list import Columns, read_source_list

# The preview lists every row, and passes them all on to the confirmation in one signed field.
MOST_ROWS = 10_000
SALT = "ladder.upload"
VENDORS = {"": "Tell from the address"} | {name: name for name in sorted(ADAPTERS)}


def approval_field() -> forms.CharField:
    return forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2}),
        label="Reason for approval",
        help_text="With a reason, fetching and publishing are allowed for a year, where nothing is decided yet."
        " Without one, an operator must approve later.",
    )


class AddForm(forms.Form):
    url = forms.CharField(
        label="Address", help_text="Of the employer's board or careers page, or of any posting on it."
    )
    company = forms.CharField(required=False, max_length=MAX_NAME, help_text="Guessed from the board if left empty.")
    approval = approval_field()
    discover = forms.BooleanField(required=False, label="If the address names no board, fetch the page to find one")
    vendor = forms.ChoiceField(
        required=False, choices=VENDORS, help_text="Choose one only for a vendor's board on the employer's own domain."
    )
    needs_discovery = False

    def clean(self) -> None:
        if self.errors:
            return
        try:
            recognise(self.cleaned_data["url"], self.cleaned_data["vendor"])
        except UnreadableUrl as error:
            self.add_error("url", str(error))
        except LeftOut as error:
            by_hand = reverse("admin:sources_listedjob_add")
            self.add_error("url", format_html('{} <a href="{}">Add a job</a>', error, by_hand))
        except UnsupportedUrl as error:
            self.check_discovery(str(error))
        else:  # A board that only the form of its address suggests is checked too, if that was asked for.
            self.needs_discovery = self.cleaned_data["discover"] and fetching_is_on()

    def check_discovery(self, problem: str) -> None:
        if self.cleaned_data["vendor"]:
            self.add_error("url", problem)
        elif not self.cleaned_data["discover"]:
            self.add_error("url", f"{problem} If it is the employer's own page, tick the box to fetch it.")
        elif not self.cleaned_data["approval"]:
            self.add_error("approval", "Fetching the page needs a reason for approval.")
        elif not fetching_is_on():
            self.add_error(None, FETCHING_IS_OFF)
        else:
            self.needs_discovery = True


class UploadForm(forms.Form):
    file = forms.FileField(help_text="CSV, xlsx, a listings.json, or one address a line.")
    url_column = forms.CharField(initial="url", label="Column of addresses")
    company_column = forms.CharField(required=False, label="Column of companies", help_text="If it is not “company”.")
    approval = approval_field()


def signed(request: HttpRequest, reason: str) -> Signing | None:
    return Signing(request.user.get_username(), reason, timezone.now()) if reason else None


def report_on(additions: list[Addition], words: str) -> Report:
    if waiting := list(awaiting_decision(additions)):
        words = f"{words} {private_ones(waiting)}"
    if waiting or any(addition.problem for addition in additions):
        return Report(words, Tone.WARNING)
    has_changed = any(addition.result == Result.ADDED or addition.approved for addition in additions)
    return Report(words, Tone.SUCCESS if has_changed else Tone.NOTHING_CHANGED)


def add_one(pages: ReadOnlyAdmin, request: HttpRequest) -> HttpResponse:
    tried = {name: request.GET.get(name) for name in ("url", "company", "vendor")}
    form = AddForm(request.POST or None, initial=tried, label_suffix="")
    if form.is_valid():
        given = form.cleaned_data
        entry = Entry(given["url"], given["company"], given["vendor"])
        approval = signed(request, given["approval"])
        if form.needs_discovery and approval:
            addition = discover(entry, approval)
        else:
            [addition] = import_sources([entry], approval, alone=True)
        if addition.source:
            tell(request, report_on([addition], one_in_words(addition, has_reason=approval is not None)))
            return back_to(addition.source)
        form.add_error("url", addition.problem)
    return pages.page(request, "admin/confirm.html", "Add a source", form=form, button="Add")


def one_in_words(addition: Addition, *, has_reason: bool) -> str:
    if addition.result == Result.ADDED:
        return f"Added{' and approved' if addition.approved else ''} {addition.source}."
    if addition.approved:
        return f"{addition.source} was already known, and is now approved."
    return f"{addition.source} was already known{', and its policy stays as it was' if has_reason else ''}."


def upload(pages: ReadOnlyAdmin, request: HttpRequest) -> HttpResponse:
    if "previewed" in request.POST:
        return confirm(request)
    form = UploadForm(request.POST or None, request.FILES or None, label_suffix="")
    if form.is_valid():
        try:
            return pages.page(request, "admin/preview.html", "Nothing is stored yet", **preview(request, form))
        except Refusal as refusal:
            form.add_error("file", str(refusal))
    return pages.page(request, "admin/confirm.html", "Import sources", form=form, button="Preview")


def preview(request: HttpRequest, form: UploadForm) -> dict[str, Any]:
    given = form.cleaned_data
    entries = read_source_list(given["file"], Columns(given["url_column"], given["company_column"]))
    if len(entries) > MOST_ROWS:
        raise Refusal(f"This page takes {MOST_ROWS:,} rows at a time. Split the file, and import each part.")
    additions = import_sources(entries, signed(request, given["approval"]), dry_run=True)
    return {
        "additions": sorted(additions, key=lambda addition: not (addition.remark or addition.note)),
        "counts": count_results(additions, future=True),
        "approvals": approvals_in_words(additions, future=True),
        "previewed": signing.dumps([[astuple(one) for one in entries], given["approval"]], salt=SALT, compress=True),
    }


def confirm(request: HttpRequest) -> HttpResponse:
    try:
        rows, reason = signing.loads(request.POST["previewed"], salt=SALT)
    except signing.BadSignature:
        messages.warning(request, "The preview was altered, so nothing was imported.")
        return redirect(request.path)

    def change() -> Report:
        additions = import_sources([Entry(*row) for row in rows], signed(request, reason))
        return report_on(additions, summarise(additions))

    attempt(request, change)
    return redirect(list_of(Source))
