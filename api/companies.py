"""Employers, as far as their jobs may be published."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import QueryDict

from api import values
from api.publication import Documents, Entry, listing, published
from sources.facts.level import Level
from sources.models import Company

COUNTS = {
    "jobs": Count("*"),
    "internships": Count("level", filter=Q(level=Level.INTERNSHIP)),
    "new_grad_jobs": Count("level", filter=Q(level=Level.NEW_GRAD)),
}


def ids_of(slugs: Collection[str]) -> list[int]:
    """A former slug leads to the company that has it now."""
    return list(Company.objects.filter(slug__any=slugs).values_list(Coalesce("merged_into", "pk"), flat=True))


def of_companies(documents: Documents, slugs: Collection[str]) -> Documents:
    return documents.filter(company__any=ids_of(slugs))


def names_of(ids: Collection[int]) -> dict[int, tuple[str, str]]:
    return {
        pk: (slug, name) for pk, slug, name in Company.objects.filter(pk__any=ids).values_list("pk", "slug", "name")
    }


def with_open_jobs(now: datetime) -> QuerySet[Company]:
    return Company.objects.filter(has_any(listing(now))).order_by("slug")


def hiring(query: QueryDict, size: int, now: datetime) -> tuple[list[Entry], str | None]:
    """A page of those with an open job, in the order of their slugs, and the query for the next page."""
    companies = with_open_jobs(now).filter(slug__gt=values.text_of(query, "cursor"))
    if name := values.text_of(query, "q"):
        companies = companies.filter(Q(name__icontains=name) | Q(slug__icontains=name))
    found = list(companies.values("pk", "slug", "name")[: size + 1])
    following = values.changed(query, cursor=found[size - 1]["slug"]).urlencode() if len(found) > size else None
    return counted(found[:size], now), following


def find(slug: str, now: datetime) -> Entry | None:
    """By its present or a former slug. One whose jobs have all closed is still found."""
    companies = Company.objects.filter(has_any(published(now)), pk__any=ids_of([slug.replace("\0", " ")]))
    return next(iter(counted(list(companies.values("pk", "slug", "name")), now)), None)


def has_any(documents: Documents) -> Exists:
    return Exists(documents.filter(company=OuterRef("pk")))


def counted(companies: list[Any], now: datetime) -> list[Entry]:
    documents = listing(now).filter(company__any=[company["pk"] for company in companies])
    counts = {row["company"]: row for row in documents.values("company").annotate(**COUNTS)}
    return [company | counts.get(company["pk"], dict.fromkeys(COUNTS, 0)) for company in companies]
