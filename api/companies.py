"""Employers, as far as their jobs may be published."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.db.models.lookups import IsNull
from django.utils.encoding import iri_to_uri
from django_filters import rest_framework as filters
from rest_framework.exceptions import ValidationError

from api.published import CompanyName
from api.search.publication import listing, published
from api.search.selections import UNKNOWN
from jobs import words
from jobs.models import SearchDocument
from sources.facts.level import Level
from sources.models import Company, PolicyDecision

AND = re.compile(r"(?i) and\b")
APOSTROPHE = re.compile("['’]")
NOT_LETTERS = re.compile(r"[\W_]+")
COUNTS = {
    "jobs": Count("*"),
    "internships": Count("level", filter=Q(level=Level.INTERNSHIP)),
    "new_grad_jobs": Count("level", filter=Q(level=Level.NEW_GRAD)),
}


@dataclass(frozen=True)
class PublishedCompany:
    slug: str
    name: str
    jobs: int = 0
    internships: int = 0
    new_grad_jobs: int = 0

    @property
    def path(self) -> str:
        return iri_to_uri(f"/companies/{self.slug}/")


@dataclass(frozen=True)
class CompanyPage:
    companies: list[PublishedCompany]
    next_cursor: str | None


class CompanyFilterSet(filters.FilterSet):  # type: ignore[misc]
    q = filters.CharFilter(
        label="A part of the name, whatever its case, accents, spaces and punctuation.", method="by_name"
    )

    def by_name(self, companies: QuerySet[Company], name: str, text: str) -> QuerySet[Company]:
        """Names are compared here, because PostgreSQL cannot drop accents without an extension."""
        sought = {letters_of(text), letters_of(text.replace(" &", " and")), letters_of(AND.sub("", text))} - {""}
        if not sought:
            return companies.filter(name__contains=text)
        names = Company.objects.values_list("pk", "name", "slug")
        found = [
            pk for pk, own, slug in names for part in sought if part in letters_of(own) or part in letters_of(slug)
        ]
        return companies.filter(pk__any=found)


@lru_cache(100_000)
def letters_of(name: str) -> str:
    """An apostrophe goes first, so that "Moody's" keeps its "s"."""
    return NOT_LETTERS.sub("", words.plain(APOSTROPHE.sub("", name)))


def has_any(rows: QuerySet[Any, Any]) -> IsNull:
    """Not `EXISTS`, which the planner can turn into a join that reads every row."""
    return IsNull(Subquery(rows.values("pk")[:1]), False)


def with_open_jobs(now: datetime) -> QuerySet[Company]:
    return Company.objects.filter(has_any(listing(now).filter(company=OuterRef("pk")))).order_by("slug")


@cache  # Building it takes longer than running it.
def ever_public() -> QuerySet[Company, Any]:
    """The slug and id of those that are or once were public. A former slug leads to the company that has it now."""
    documents = SearchDocument.objects.filter(company=OuterRef("present_id"))
    approvals = PolicyDecision.objects.filter(
        source__company=OuterRef("present_id"), kind=PolicyDecision.Kind.REDISTRIBUTION, allowed=True
    )
    companies = Company.objects.annotate(present_id=Coalesce("merged_into_id", "id"))
    return companies.filter(Q(has_any(documents)) | Q(has_any(approvals))).values_list("slug", "present_id")


def ids_by_slug(slugs: list[str]) -> dict[str, int]:
    return dict(ever_public().filter(slug__in=slugs)) if slugs else {}


def ids_of(slugs: list[str]) -> dict[str, int]:
    """For the filter. One that was never public is refused in the same words as one that never existed."""
    ids = ids_by_slug(slugs)
    if unknown := [slug for slug in slugs if slug not in ids and slug != UNKNOWN]:
        raise ValidationError({"company": [f"{slug[:60]!r} is no company's slug." for slug in unknown]})
    return ids


def employers_by_id(ids: Collection[int]) -> dict[int, CompanyName]:
    rows = Company.objects.filter(pk__any=ids).values_list("pk", "slug", "name")
    return {pk: CompanyName(slug, name) for pk, slug, name in rows}


def paginate(companies: QuerySet[Company], size: int, cursor: str, now: datetime) -> CompanyPage:
    """The cursor is the last slug of the page before."""
    found = list(companies.filter(slug__gt=cursor).only("slug", "name")[: size + 1])
    next_cursor = found[size - 1].slug if len(found) > size else None
    return CompanyPage(with_counts(found[:size], now), next_cursor)


def find(slug: str, now: datetime) -> PublishedCompany | None:
    """By its present or a former slug. One whose jobs have all closed is still found."""
    if "\0" in slug:
        return None
    has_published_jobs = has_any(published(now).filter(company=OuterRef("pk")))
    company = Company.objects.filter(has_published_jobs, pk__any=ids_by_slug([slug]).values()).first()
    return with_counts([company], now)[0] if company else None


def with_counts(companies: list[Company], now: datetime) -> list[PublishedCompany]:
    documents = listing(now).filter(company__any=[company.pk for company in companies])
    counts = {row.pop("company"): row for row in documents.values("company").annotate(**COUNTS)}
    return [PublishedCompany(company.slug, company.name, **counts.get(company.pk, {})) for company in companies]
