"""Importing a file of jobs, after a preview of what each row would do."""

from pathlib import PurePath
from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from ladder.actions.job_lists import Applied, Result, import_jobs, list_name
from ladder.admin.adding import signed
from ladder.admin.base import ReadOnlyAdmin, attempt, list_of
from ladder.admin.listed_jobs import level_field, publishing_field
from ladder.impact.wording import Report, Tone
from sources.errors import Refusal
from sources.models import JobList
from sources.plurals import counted
from sources.source_list import Columns
from sources.source_list.jobs import JobRow, read_job_list

# The rows pass from the preview to the confirmation in one signed field, and are published while the operator waits.
MOST_ROWS = 1000
MOST_CARRIED = 2_000_000  # Characters.
SALT = "ladder.import_jobs"


class JobFileForm(forms.Form):
    file = forms.FileField(help_text="CSV, xlsx or a listings.json, with a company, a title and a URL on each row.")
    name = forms.CharField(
        required=False,
        label="Name of the list",
        help_text="The file’s own name, if empty. A later file under the same name takes this one’s place.",
    )
    level = level_field()
    approval = publishing_field()
    url_column = forms.CharField(initial="url", label="Column of addresses")
    company_column = forms.CharField(required=False, label="Column of companies", help_text="If it is not “company”.")
    title_column = forms.CharField(required=False, label="Column of titles", help_text="If it is not “title”.")


class Upload(msgspec.Struct):
    name: str
    level: str
    reason: str
    rows: list[JobRow]

    def apply(self, request: HttpRequest, *, dry_run: bool) -> Applied:
        by = request.user.get_username()
        return import_jobs(self.name, self.rows, by, signed(request, self.reason), level=self.level, dry_run=dry_run)


def upload(pages: ReadOnlyAdmin, request: HttpRequest) -> HttpResponse:
    if "previewed" in request.POST:
        return confirm(request)
    form = JobFileForm(
        request.POST or None, request.FILES or None, initial={"name": request.GET.get("name")}, label_suffix=""
    )
    if form.is_valid():
        try:
            return pages.page(request, "admin/lists/preview.html", "Nothing is stored yet", **preview(request, form))
        except Refusal as refusal:
            form.add_error("file", str(refusal))
    return pages.page(request, "admin/confirm.html", "Import jobs", form=form, button="Preview")


def preview(request: HttpRequest, form: JobFileForm) -> dict[str, Any]:
    given = form.cleaned_data
    rows = read_job_list(given["file"], Columns(given["url_column"], given["company_column"]), given["title_column"])
    name = list_name(given["name"] or PurePath(given["file"].name).stem)
    uploaded = Upload(name, given["level"], given["approval"], rows)
    previewed = signing.dumps(msgspec.to_builtins(uploaded), salt=SALT, compress=True)
    if len(rows) > MOST_ROWS or len(previewed) > MOST_CARRIED:
        raise Refusal(f"This page takes {MOST_ROWS:,} rows or about 2 MB. Split the file into lists with other names.")
    is_known = JobList.objects.filter(name=name).exists()
    applied = uploaded.apply(request, dry_run=True)
    return {
        "name": name,
        "is_known": is_known,
        "applied": applied,
        "waiting": waiting_in_words(applied),
        "counts": {foretold(result): count for result, count in applied.counts.items()},
        "rows": [(row, foretold(result)) for row, result in sorted(applied.results, key=is_readable)],
        "previewed": previewed,
    }


def foretold(result: str) -> str:
    return f"to be {result}" if result in (Result.ADDED, Result.CHANGED) else result.replace("_", " ")


def is_readable(pair: tuple[JobRow, Result]) -> bool:
    return pair[1] != Result.UNREADABLE


def waiting_in_words(applied: Applied) -> str:
    sources = counted(len(applied.unpublished), "company", "companies")
    return f"The jobs of {sources} are not published until an operator approves them." if applied.unpublished else ""


def confirm(request: HttpRequest) -> HttpResponse:
    try:
        uploaded = msgspec.convert(signing.loads(request.POST["previewed"], salt=SALT), Upload)
    except signing.BadSignature:
        messages.warning(request, "The preview was altered, so nothing was imported.")
        return redirect(request.path)

    def change() -> Report:
        applied = uploaded.apply(request, dry_run=False)
        words = f"{applied.in_words()} {waiting_in_words(applied)}".strip()
        if applied.held or applied.unpublished or Result.UNREADABLE in applied.counts:
            return Report(words, Tone.WARNING)
        return Report(words, Tone.SUCCESS if applied.change else Tone.NOTHING_CHANGED)

    attempt(request, change)
    return redirect(list_of(JobList))
