"""Searches whose matches change only when a job does. The scope and the change feed can follow no other kind."""

from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from api import companies
from api.search import parameters
from api.search.filters import JobFilterSet, search_for
from api.search.publication import Documents
from sources.models import Company

# What to use in the place of each filter whose matches change with the clock, a rescan or another job.
PASSING = {
    "posted_within": " Use posted_after.",
    "deadline_within": " Use deadline_before.",
    "seen_after": "",
    "family": "",
    "group": "",
}


def refuse_passing(query: QueryDict) -> None:
    words = "What it matches changes while a job stays the same, so it cannot be followed."
    if problems := {name: [words + instead] for name, instead in PASSING.items() if query.get(name)}:
        raise ValidationError(problems)


def lasting_search(query: QueryDict, documents: Documents) -> JobFilterSet:
    refuse_passing(query)
    return search_for(query, queryset=documents)


def narrow(documents: Documents, query: str, *, without_words: bool) -> Documents:
    """The projector calls this with the scope, through `LADDER_SCOPE_FILTER`."""
    filters = parameters.changed(QueryDict(query), dropping=["q"] if without_words else [])
    matches: Documents = lasting_search(filters, documents).qs
    return matches


def slugs_in(query: QueryDict) -> list[str]:
    """The companies that it asks for, or leaves out."""
    return [value.removeprefix("-").lower() for value in parameters.split(",".join(query.getlist("company")))]


def company_ids_in(query: QueryDict) -> list[int]:
    return sorted(set(companies.ids_by_slug(slugs_in(query)).values()))


def merged_slugs(slugs: list[str]) -> list[tuple[str, str]]:
    """Those that may now stand for more employers than they once did, each with the slug that it leads to."""
    if not slugs:
        return []
    survivors = Company.objects.filter(renamed=False).exclude(merged_into=None).values("merged_into")
    former = companies.ever_public().filter(slug__in=slugs, merged_into__in=survivors)
    return list(former.values_list("slug", "merged_into__slug"))
