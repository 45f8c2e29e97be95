"""Matching and ranking documents by the terms of a search."""

import copy
import re
from collections.abc import Iterable
from datetime import datetime
from functools import reduce
from operator import or_

from django.contrib.postgres.search import SearchQueryField
from django.db.models import Case, Func, IntegerField, Q, Value, When
from django.db.models.functions import Cast

from api.search.permission import every_source_may
from api.search.publication import Documents
from api.search.sql import Condition
from api.search.words.meanings import Reach
from api.search.words.reading import Query, Term, in_any_order
from jobs import words

LEXEME = re.compile(r"'[^']+'")
# The weights that `heading_of` gives.
TITLE = "A"
DETAILS = "C"
# The other ranks lie between these, since `ts_rank` is at most 1.
WORST = 0
BEST = 1002


def any_of(terms: Iterable[Term]) -> str:
    return " | ".join(term.tsquery for term in terms)


def all_of(groups: Iterable[list[Term]]) -> str:
    return " & ".join(f"({any_of(group)})" for group in groups)


def weighted(tsquery: str, weight: str) -> str:
    return LEXEME.sub(rf"\g<0>:{weight}", tsquery)


def has_words(column: str, tsquery: str) -> Q:
    return Q(Condition("{column} @@ {query}::tsquery", column=column, query=Value(tsquery)))


def unindexed(condition: Q) -> Q:
    return Q(Condition("{found} IS TRUE", found=condition))


def is_anywhere(tsquery: str, now: datetime) -> Q:
    """A description counts only while it may be shown, whether or not the projector has caught up."""
    return has_words("words", tsquery) & (has_words("heading", tsquery) | every_source_may("describe", now))


def matches_any(terms: list[Term], now: datetime) -> Q:
    conditions = [term.meaning.fact for term in terms if term.meaning]
    if tsquery := any_of(reaching(terms, Reach.PLACES)):
        conditions.append(has_words("heading", weighted(tsquery, DETAILS)))
    if tsquery := any_of(reaching(terms, Reach.HEADING)):
        conditions.append(has_words("heading", tsquery))
    if tsquery := any_of(reaching(terms, Reach.ANYWHERE)):
        conditions.append(is_anywhere(tsquery, now))
    return reduce(or_, conditions)


def reaching(terms: list[Term], reach: Reach) -> list[Term]:
    return [term for term in terms if (term.meaning.reach if term.meaning else Reach.ANYWHERE) == reach]


def names_no_fact(group: list[Term]) -> bool:
    return not any(term.meaning for term in group)


def with_words(documents: Documents, query: Query, now: datetime) -> Documents:
    if not (query.wanted or query.unwanted):
        return documents if query.near_me else documents.none()
    conditions = [matches_any(group, now) for group in query.wanted if not names_no_fact(group)]
    # As one condition, so that each description is read once.
    if tsquery := all_of(filter(names_no_fact, query.wanted)):
        conditions.append(is_anywhere(tsquery, now))
    if query.unwanted:
        conditions.append(~matches_any(query.unwanted, now))
    return documents.filter(*conditions)


def with_title(documents: Documents, query: Query) -> Documents:
    if not (query.wanted or query.unwanted):
        return documents.none()
    if query.wanted:
        documents = documents.filter(has_words("heading", weighted(all_of(query.wanted), TITLE)))
    if query.unwanted:
        documents = documents.exclude(has_words("heading", weighted(any_of(query.unwanted), TITLE)))
    return documents


def with_heading(documents: Documents, query: Query) -> Documents:
    """The wanted words alone, wherever in the heading they are."""
    return documents.filter(has_words("heading", all_of(query.wanted))) if query.wanted else documents


def at_levels(documents: Documents, levels: list[str], query: Query) -> Documents:
    """Beside words, the level is asked of their index. Given its own, the planner would read every description."""
    if not (levels and any(map(names_no_fact, query.wanted))):
        return documents.filter(level__in=levels)
    return documents.filter(has_words("words", level_words(levels)))


def despite_level(documents: Documents, levels: list[str], query: Query) -> Documents:
    """Where a word names some other level, a job can match only by having the word. One index holds both."""
    for term, *alternatives in query.wanted if levels else ():
        if term.meaning and term.meaning.filter == "level" and not (alternatives or {*term.meaning.values} & {*levels}):
            documents = documents.filter(has_words("words", f"({term.tsquery}) & ({level_words(levels)})"))
    return documents


def level_words(levels: list[str]) -> str:
    return " | ".join(map(words.level_word, levels))


class Ranking:
    """From the job's own heading alone, so that no other job can change it. Whole, so that a cursor is exact.

    Titles that hold the whole query share the best rank, so a page of them is found without ranking every match.
    A title is not expected to hold the place, the term or the work mode, unless the query is nothing else.
    """

    def __init__(self, wanted: list[list[Term]]) -> None:
        groups = [group for group in wanted if any(map(names_role, group))] or wanted
        self.tsquery = " | ".join(map(any_of, groups))
        self.in_title = has_words("heading", weighted(all_of(groups), TITLE))
        self.in_heading = has_words("heading", self.tsquery)
        # What the index of headings finds for those two.
        self.may_be_in_title = has_words("heading", in_any_order(all_of(groups)))
        self.may_be_in_heading = has_words("heading", in_any_order(self.tsquery))
        if len(wanted) > 1 and not any(map(names_no_fact, wanted)):
            # Offered this index, the planner would not intersect those of the facts, which find far fewer.
            self.in_title, self.in_heading = unindexed(self.in_title), unindexed(self.in_heading)

    def only_where(self, condition: Q, *, titles_too: bool) -> "Ranking":
        """The other jobs have the worst rank."""
        narrower = copy.copy(self)
        narrower.in_heading = condition & self.in_heading
        if titles_too:
            narrower.in_title = condition & self.in_title
        return narrower

    def rank(self) -> Case:
        template = "(ts_rank(%(expressions)s) * 1000)::integer + 1"
        tsquery = Cast(Value(self.tsquery), SearchQueryField())
        rank = Func("heading", tsquery, template=template, output_field=IntegerField())
        return Case(When(self.in_title, then=BEST), When(self.in_heading, then=rank), default=WORST)


def names_role(term: Term) -> bool:
    return term.meaning is None or term.meaning.names_role
