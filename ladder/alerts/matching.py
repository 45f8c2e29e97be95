"""Matching many searches against a batch of jobs.

A search is the jobs that pass all its filters, and thousands of searches share a few filters. So each distinct filter
is put to the listing's own code once, and its answer is kept as one bit for each job.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from uuid import UUID

from django.core.exceptions import EmptyResultSet, FullResultSet
from django.db import connection, transaction
from django.http import QueryDict

from api.search import publication
from api.search.filters import JOINT_FILTERS
from api.search.publication import Documents
from api.search.words import conditions, reading
from api.search.words.reading import Query, Term
from jobs.models import SearchDocument
from ladder.alerts import searches
from sources.db.statements import array, run

FILTER_OF = {parameter: name for name, parameters in JOINT_FILTERS.items() for parameter in parameters}
# With the listing's indexes, a filter costs the same however many other jobs there are.
COPY = (
    "CREATE TEMPORARY TABLE batch (LIKE jobs_searchdocument INCLUDING INDEXES, place integer)",
    "INSERT INTO batch SELECT document.*, given.place - 1 FROM jobs_searchdocument AS document"
    " JOIN unnest(%(jobs)s::uuid[]) WITH ORDINALITY AS given(job_id, place) USING (job_id)",
    "SELECT gin_clean_pending_list(indexrelid) FROM pg_index JOIN pg_class ON oid = indexrelid"
    " WHERE indrelid = 'batch'::regclass AND relam = (SELECT oid FROM pg_am WHERE amname = 'gin')",
    "ANALYZE batch (job_id, status, level)",
)
PLACES = "SELECT array_agg(place) FROM batch AS jobs_searchdocument WHERE status = 'active' AND ({})"
STAND_IN = "the words"


def match(saved: Collection[str], job_ids: list[UUID], now: datetime) -> dict[str, list[UUID]]:
    """For each of these searches, those of these jobs that the listing gives for it."""
    filters = {search: filters_of(search) for search in saved}
    uses = Counter(one for own in filters.values() for one in own)
    listed = list(publication.listing(now).filter(job__any=job_ids).values_list("job", flat=True))
    with copied(listed):
        batch = Batch(listed, now)
        # The commonest filters go first. They often leave nothing, and then a rare one need not be asked.
        return {
            search: batch.passing(sorted(own, key=uses.__getitem__, reverse=True)) for search, own in filters.items()
        }


def filters_of(search: str) -> list[str]:
    """The search as query strings that can each be asked alone."""
    pairs = defaultdict(list)
    for pair in search.split("&"):
        name = pair.partition("=")[0]
        pairs[FILTER_OF.get(name, name)].append(pair)
    return ["&".join(together) for together in pairs.values()]


@contextmanager
def copied(job_ids: list[UUID]) -> Iterator[None]:
    with transaction.atomic():
        for statement in COPY:
            run(statement, {"jobs": array(job_ids)}, keep_plan=False)
        yield
        run("DROP TABLE batch", keep_plan=False)


class Batch:
    def __init__(self, job_ids: list[UUID], now: datetime) -> None:
        self.job_ids = job_ids
        self.now = now
        self.everything = (1 << len(job_ids)) - 1
        self.documents = SearchDocument.objects.all()
        self.any_words = where_of(self.documents.filter(conditions.is_anywhere(STAND_IN, now)))
        self.with_filter = cache(self.ask_filter)
        self.with_terms = cache(self.ask_terms)
        self.with_words = cache(self.ask_words)

    def passing(self, filters: list[str]) -> list[UUID]:
        left = self.everything
        for one in filters:
            left = left and left & self.with_filter(one)
        found = []
        while left:
            place = left.bit_length() - 1
            found.append(self.job_ids[place])
            left ^= 1 << place
        return found

    def ask_filter(self, one: str) -> int:
        query = QueryDict(one)
        words = reading.read(" ".join(query.getlist("q")).strip(), self.now.date())
        if not words.wanted and not words.unwanted:
            return self.ask(searches.matches(query, self.now, self.documents))
        # Few searches have the same words, but many have some of them.
        left = self.everything
        for group in words.wanted:
            left = left and left & self.having_any(group)
        for term in words.unwanted:
            left = left and left & ~self.having_any([term])
        return left

    def having_any(self, terms: list[Term]) -> int:
        if conditions.names_no_fact(terms):
            return self.with_words(conditions.any_of(terms))
        return self.with_terms(tuple(terms))

    def ask_terms(self, terms: tuple[Term, ...]) -> int:
        return self.ask(conditions.with_words(self.documents, Query([list(terms)], []), self.now))

    def ask_words(self, tsquery: str) -> int:
        """The ORM would take far longer to write this statement again than PostgreSQL takes to run it."""
        sql, params = self.any_words
        return bits_of(sql, [tsquery if param == STAND_IN else param for param in params], keep_plan=True)

    def ask(self, documents: Documents) -> int:
        try:
            return bits_of(*where_of(documents), keep_plan=False)
        except EmptyResultSet:
            return 0
        except FullResultSet:
            return self.everything


def where_of(documents: Documents) -> tuple[str, list[object]]:
    sql, params = documents.query.get_compiler(connection=connection).compile(documents.query.where)
    return sql, list(params)


def bits_of(where: str, params: list[object], *, keep_plan: bool) -> int:
    [(places,)] = run(PLACES.format(where), params, keep_plan=keep_plan)
    return sum(1 << place for place in places or ())
