"""What would find more: another spelling, fewer words, or the search without one of its filters."""

import re
from dataclasses import dataclass

from rest_framework.exceptions import ValidationError

from api.search import facets, permission, places, query_plan
from api.search.filters import JOINT_FILTERS, OPTIONS, JobFilterSet
from api.search.orders import NEWEST
from api.search.samples import is_estimate
from api.search.words import conditions, spelling
from api.search.words.reading import Query, Term

MOST_CHECKED_WORDS = 6


@dataclass(frozen=True)
class Spelling:
    """Other words to search for."""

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
    shorter: list[Spelling]
    removals: list[Removal]
    estimated: bool  # Some count is from a sample, which may have missed the few jobs that a change would add.
    note: str | None


def advice_for(search: JobFilterSet, total: int | None = None) -> Advice:
    """`total` is the number of its matches, if the caller knows that."""
    restrictions = permission.restrictions(search.now)
    total = facets.count_jobs(search, restrictions) if total is None else total
    shorter, removals = shorter_words(search, restrictions), removals_from(search, restrictions)
    corrected = spelling_for(search, restrictions)
    counts = [total, *(one.count for one in shorter), *(one.count for one in removals), corrected and corrected.count]
    return Advice(
        corrected,
        [one for one in shorter if one.count > total],
        [one for one in removals if one.count > total],
        estimated=any(map(is_estimate, counts)),
        note=f"{search.near_me!r} was left out. {places.WHERE_ARE_YOU}" if search.near_me else None,
    )


def shorter_words(search: JobFilterSet, restrictions: str) -> list[Spelling]:
    """The words without one thing that they ask for, such as "next summer". Those that find most come first."""
    query = search.query
    if not 2 <= len(query.wanted) <= MOST_CHECKED_WORDS:
        return []
    counted = [with_count(search, str(query.without(group)), restrictions) for group in query.wanted]
    return sorted(filter(None, counted), key=lambda one: -one.count)


def removals_from(search: JobFilterSet, restrictions: str) -> list[Removal]:
    """Those that add most come first. Dropping the words nearly always would, and is the last resort."""
    filter_of = {parameter: name for name, joint in JOINT_FILTERS.items() for parameter in joint}
    names = {filter_of.get(parameter, parameter) for parameter in search.chosen if parameter not in OPTIONS}
    removals = []
    for name in names:
        count = facets.count_jobs(search.changed(*search.parameters_of(name)), restrictions)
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
    return None if text == search.words else with_count(search, text, restrictions)


def with_count(search: JobFilterSet, text: str, restrictions: str) -> Spelling | None:
    try:
        return Spelling(text, facets.count_jobs(search.changed(q=text), restrictions))
    except ValidationError:  # It has grown past the limit.
        return None


def is_found(term: Term, search: JobFilterSet) -> bool:
    matches = conditions.with_words(search.queryset, Query([[term]], []), search.now)
    return bool(query_plan.in_order(matches, NEWEST, None, limit=1, when_rare=matches))
