"""Searches whose matches change only when a job does. The scope and the change feed can follow no other kind."""

import re
from itertools import chain

from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from api import companies
from api.search import parameters
from api.search.filters import JobFilterSet, search_for
from api.search.publication import Documents
from jobs.models import SearchDocument
from sources.models import Company

# What to use in the place of each filter whose matches change with the clock, a rescan or another job.
PASSING = {
    "posted_within": " Use posted_after.",
    "deadline_within": " Use deadline_before.",
    "seen_after": "",
    "family": "",
    "group": "",
}
RELATIVE = re.compile(r"\b(next|this)\b", re.IGNORECASE)


def refuse_passing(search: JobFilterSet) -> None:
    passing = {name: instead for name, instead in PASSING.items() if name in search.chosen}
    if relative := relative_times(search):
        passing["q"] = f" In the place of {relative[0]!r}, name the year."
    if passing:
        words = "What it matches changes while a job stays the same, so it cannot be followed."
        raise ValidationError({name: [words + instead] for name, instead in passing.items()})


def relative_times(search: JobFilterSet) -> list[str]:
    """The words, such as "next summer", that will name another term next year."""
    terms = [*chain.from_iterable(search.query.wanted), *search.query.unwanted]
    return [term.piece.text for term in terms if term.meaning and RELATIVE.search(term.piece.text)]


def lasting_search(query: QueryDict, documents: Documents) -> JobFilterSet:
    search = search_for(query, queryset=documents)
    refuse_passing(search)
    return search


def narrow(documents: Documents, query: str, *, without_words: bool) -> Documents:
    """The projector calls this with the scope, through `LADDER_SCOPE_FILTER`."""
    search = lasting_search(parameters.changed(QueryDict(query), dropping=["q"] if without_words else []), documents)
    matches: Documents = search.qs
    # A closed job's description is not indexed, so it would seem to lack every excluded word.
    return matches.filter(status=SearchDocument.Status.ACTIVE) if search.query.unwanted else matches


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
