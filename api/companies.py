"""Employers, as far as their jobs may be published."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull
from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from api import sql, values
from api.search.publication import Documents, Entry, listing, published
from sources.facts.level import Level
from sources.models import Company

COUNTS = {
    "jobs": Count("*"),
    "internships": Count("level", filter=Q(level=Level.INTERNSHIP)),
    "new_grad_jobs": Count("level", filter=Q(level=Level.NEW_GRAD)),
}
KNOWN = """
    SELECT json_object_agg(slug, present.id)
    FROM sources_company, LATERAL (SELECT coalesce(merged_into_id, id)) AS present(id)
    WHERE slug = ANY(%(slugs)s) AND coalesce(
        (SELECT true FROM jobs_searchdocument WHERE company_id = present.id LIMIT 1),
        (
            SELECT true FROM sources_source AS source JOIN sources_policydecision ON source_id = source.id
            WHERE company_id = present.id AND kind = 'redistribution' AND allowed LIMIT 1
        )
    )
"""


def known(slugs: Collection[str]) -> dict[str, int]:
    """Those that are or once were public. A former slug leads to the company that has it now."""
    return (sql.value(KNOWN, slugs=list(slugs)) or {}) if slugs else {}


def named(slugs: list[str]) -> list[int]:
    """For the filter. One that was never public is refused in the same words as one that never existed."""
    ids = known([slug.lower() for slug in slugs])
    if unknown := [slug for slug in slugs if slug.lower() not in ids]:
        raise ValidationError({"company": [f"{slug[:60]!r} is no company's slug." for slug in unknown]})
    return list(ids.values())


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
    companies = Company.objects.filter(has_any(published(now)), pk__any=known([slug.replace("\0", " ")]).values())
    return next(iter(counted(list(companies.values("pk", "slug", "name")), now)), None)


def has_any(documents: Documents) -> IsNull:
    """Not `EXISTS`, which the planner can turn into a join that reads every document."""
    return IsNull(Subquery(documents.filter(company=OuterRef("pk")).values("company")[:1]), False)


def counted(companies: list[Any], now: datetime) -> list[Entry]:
    documents = listing(now).filter(company__any=[company["pk"] for company in companies])
    counts = {row["company"]: row for row in documents.values("company").annotate(**COUNTS)}
    return [company | counts.get(company["pk"], dict.fromkeys(COUNTS, 0)) for company in companies]
