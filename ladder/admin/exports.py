"""Downloading a README's tables or a listings.json. Their links always go through our own redirect."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header
from rest_framework.exceptions import ValidationError

from api.addresses import origin_of
from api.exports import readme
from api.exports.listings import as_listings
from api.exports.markdown import as_markdown
from api.exports.selection import MOST_CLOSED_DAYS, Links, Selection
from api.scope import EXAMPLE, read_search
from api.search.parameters import problems_of
from ladder.admin.base import ReadOnlyAdmin
from sources.errors import Refusal

# A listings.json is made in memory while its reader waits.
MOST_LISTINGS = 100_000
INTRODUCTION = (
    "An export holds what the public site shows. Its links go through this site, so their clicks are counted."
)


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices={"markdown": "A README's tables", "listings": "listings.json"})
    search = forms.CharField(
        required=False, help_text=f"Such as {EXAMPLE}, or the address of a search. Empty means every job."
    )
    closed = forms.IntegerField(
        label="Add jobs that closed in the last so many days", required=False, min_value=0, max_value=MOST_CLOSED_DAYS
    )
    readme = forms.FileField(
        label="Your README, to get it back with the tables in it",
        required=False,
        help_text="They go between its lines &lt;!-- ladder:start --&gt; and &lt;!-- ladder:end --&gt;.",
    )


class ExportAdmin(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.export_page), name="jobs_searchdocument_changelist")]

    def export_page(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        form = ExportForm(request.POST or None, request.FILES or None, label_suffix="")
        if form.is_valid():
            try:
                return export(form.cleaned_data, Links(origin_of(request)))
            except ValidationError as error:
                form.add_error("search", " ".join(problems_of(error)))
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        return self.page(request, "admin/exports.html", "Exports", form=form, introduction=INTRODUCTION)


def export(asked: dict[str, Any], links: Links) -> HttpResponse:
    selection = Selection(read_search(asked["search"]), asked["closed"] or 0)
    if asked["format"] == "listings":
        if asked["readme"]:
            raise Refusal("A README takes the tables. Choose that format, or give no file.")
        if selection.count_open() + len(selection.closed_ids) > MOST_LISTINGS:
            raise Refusal(f"A download holds at most {MOST_LISTINGS:,} jobs. Narrow the search.")
        return download("listings.json", "".join(as_listings(selection, links)), "application/json")
    if asked["readme"]:
        content = asked["readme"].read(readme.LARGEST_READ + 1)
        return download("README.md", readme.rewrite(content, selection, links).content, "text/markdown")
    return download("jobs.md", as_markdown(selection, links).text, "text/markdown")


def download(name: str, content: str | bytes, media_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return HttpResponse(content, f"{media_type}; charset=utf-8", headers=headers)
