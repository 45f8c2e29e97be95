"""What would find more: another spelling, or the search without one of its filters."""

import re
from dataclasses import dataclass

from django.http import QueryDict

from api.search import facets, permission, query_plan
from api.search.filters import JOINT_FILTERS, OPTIONS, JobFilterSet
from api.search.orders import NEWEST
from api.search.words import conditions, spelling
from api.search.words.reading import Query, Term

MOST_CHECKED_WORDS = 6


@dataclass(frozen=True)
class Spelling:
    q: str
    count: int  # With the search's other filters, so it can be 0.


@dataclass(frozen=True)
class Removal:
    filter: str
    parameters: tuple[str, ...]
    count: int


@dataclass(frozen=True)
class Advice:
    spelling: Spelling | None
    removals: list[Removal]


def advice_for(search: JobFilterSet) -> Advice:
    restrictions = permission.restrictions(search.now)
    return Advice(spelling_for(search, restrictions), removals_from(search, restrictions))


def removals_from(search: JobFilterSet, restrictions: str) -> list[Removal]:
    """Those that would add jobs, most first. Dropping the words nearly always adds most, and is the last resort."""
    filter_of = {parameter: name for name, joint in JOINT_FILTERS.items() for parameter in joint}
    names = {filter_of.get(parameter, parameter) for parameter in search.chosen if parameter not in OPTIONS}
    total = facets.count_without(search, "", restrictions)
    removals = []
    for name in names:
        count = facets.count_without(search, name, restrictions)
        if count > total:
            parameters = tuple(parameter for parameter in search.parameters_of(name) if parameter in search.chosen)
            removals.append(Removal("min_pay" if "min_pay" in parameters else name, parameters, count))
    return sorted(removals, key=lambda removal: (removal.filter == "q", -removal.count, removal.filter))


def spelling_for(search: JobFilterSet, restrictions: str) -> Spelling | None:
    """Only a word that no published job has is corrected."""
    text = search.words
    terms = [term for group in search.query.wanted for term in group if term.is_plain_word]
    for term in terms[:MOST_CHECKED_WORDS]:
        written = term.piece.text.strip(",.;:!?()")
        if not is_found(term, search) and (meant := spelling.correction_of(written, search.queryset, search.now)):
            text = re.sub(rf"(?<!\w){re.escape(written)}(?!\w)", meant, text)
    if text == search.words:
        return None
    query = QueryDict(mutable=True)
    query.update(search.data | {"q": text})
    corrected = JobFilterSet(query, search.queryset, now=search.now)
    if not corrected.is_valid():  # It has grown past the limit.
        return None
    corrected.check()
    return Spelling(text, facets.count_without(corrected, "", restrictions))


def is_found(term: Term, search: JobFilterSet) -> bool:
    matches = conditions.with_words(search.queryset, Query([[term]], []), search.now)
    return bool(query_plan.in_order(matches, NEWEST, None, limit=1))
