"""Employers: renaming one, merging two, and putting a source under another."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern

from jobs.models import Job
from ladder.actions import on_companies
from ladder.admin.asking import ask
from ladder.admin.base import ReadOnlyAdmin, attempt, back_to, link, list_of, posted
from sources.errors import Refusal
from sources.models import Company, Source
from sources.registry import find_sources
from sources.text import text

SOURCES_SHOWN = 50


class CompanyAdmin(ReadOnlyAdmin):
    list_display = ["name", "slug", "source_count"]
    search_fields = ["name", "slug"]
    ordering = ["name", "pk"]
    record_template = "admin/company.html"

    def get_queryset(self, request: HttpRequest) -> Any:
        return Company.objects.filter(merged_into=None).annotate(boards=Count("sources")).order_by(*self.ordering)

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Company | None:
        """Also one that was merged away, because its page undoes that."""
        return Company.objects.filter(pk=object_id).first() if object_id.isdecimal() else None

    @admin.display(description="Sources", ordering="boards")
    def source_count(self, company: Any) -> str:
        return link(list_of(Source, company=company.pk), company.boards)

    def page_context(self, request: HttpRequest, record: Company) -> dict[str, Any]:
        return {
            "sources": record.sources.prefetch_related("decisions").order_by("vendor", "key")[:SOURCES_SHOWN],
            "absorbed": record.former.filter(renamed=False).order_by("name"),
            "jobs_url": list_of(Job, company=record.pk),
            "sources_url": list_of(Source, company=record.pk),
        }

    def get_urls(self) -> list[URLPattern]:
        return [self.decision_route("int", "decide_company", self.decide), *super().get_urls()]

    def decide(self, request: HttpRequest, company: Company) -> HttpResponse:
        verb = VERBS.get(posted(request, "action"))
        if verb is None or not self.has_operate_permission(request):
            raise PermissionDenied
        try:
            question, effect, change = verb(company, text(posted(request, "value")), request.user.get_username())
        except Refusal as refusal:
            messages.warning(request, str(refusal))
            return back_to(company)
        if asking := ask(self, request, company, question, change, [effect]):
            return asking
        attempt(request, change)
        company.refresh_from_db()
        return back_to(company.merged_into or company)


Proposal = tuple[str, str, Callable[[], str]]  # The question, what to know before answering, and the change.


def rename(company: Company, name: str, by: str) -> Proposal:
    def change() -> str:
        return f"{company} is now named {on_companies.rename(company.slug, name)}."

    return f"Rename {company} to {name}?", "Its present public address will keep working.", change


def merge(company: Company, name: str, by: str) -> Proposal:
    other = on_companies.company_called(name)

    def change() -> str:
        survivor = on_companies.merge([company.slug], other.slug, by)
        return f"{company} is now part of {survivor}."

    effect = f"Its sources and jobs will appear under {other}, and jobs that both list will merge."
    return f"Merge {company} into {other}?", effect, change


def assign(company: Company, name: str, by: str) -> Proposal:
    def change() -> str:
        [source] = find_sources([name])
        return f"{source} now belongs to {on_companies.assign(company.slug, [source], by)}."

    return f"Put {name} under {company}?", f"Its jobs will appear under {company}.", change


VERBS = {"rename": rename, "merge": merge, "assign": assign}
