"""Matching many searches against a batch of jobs.

A search is the jobs that pass all its filters, and thousands of searches share a few filters. So each distinct filter
is put to the listing's own code once, and its answer is kept as one bit for each job.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache, reduce
from itertools import chain
from operator import or_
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
EACH_PHRASE = """
    SELECT written, ({})
    FROM (SELECT written, written::tsquery AS query FROM unnest(%s::text[]) AS written OFFSET 0) AS phrase
"""
STAND_IN = "the words"


def match(saved: Collection[str], job_ids: list[UUID], now: datetime) -> dict[str, list[UUID]]:
    """For each of these searches, those of these jobs that the listing gives for it."""
    filters = {search: filters_of(search) for search in saved}
    words = {search: own.pop("q", "") for search, own in filters.items()}
    uses = Counter(one for own in filters.values() for one in own.values())
    listed = list(publication.listing(now).filter(job__any=job_ids).values_list("job", flat=True))
    with copied(listed):
        batch = Batch(listed, now)
        # The commonest filters go first. They often leave nothing, and then a rare one need not be asked.
        left = {
            search: batch.passing(sorted(own.values(), key=uses.__getitem__, reverse=True))
            for search, own in filters.items()
        }
        with_words = batch.with_words({words[search] for search in saved if left[search]})
    return {search: batch.jobs_in(bits and bits & with_words[words[search]]) for search, bits in left.items()}


def filters_of(search: str) -> dict[str, str]:
    """The search as query strings that can each be asked alone, by the name of their filter."""
    pairs = defaultdict(list)
    for pair in search.split("&"):
        name = pair.partition("=")[0]
        pairs[FILTER_OF.get(name, name)].append(pair)
    return {name: "&".join(together) for name, together in pairs.items()}


@contextmanager
def copied(job_ids: list[UUID]) -> Iterator[None]:
    with transaction.atomic():
        for statement in COPY:
            run(statement, {"jobs": array(job_ids)}, keep_plan=False)
        yield
        run("DROP TABLE batch", keep_plan=False)


class Batch:
    """The copied jobs. A set of them is a number, with a bit for each."""

    def __init__(self, job_ids: list[UUID], now: datetime) -> None:
        self.job_ids = job_ids
        self.now = now
        self.everything = (1 << len(job_ids)) - 1
        self.documents = SearchDocument.objects.all()
        self.with_filter = cache(self.ask_filter)
        self.with_fact = cache(self.ask_fact)

    def jobs_in(self, bits: int) -> list[UUID]:
        found = []
        while bits:
            place = bits.bit_length() - 1
            found.append(self.job_ids[place])
            bits ^= 1 << place
        return found

    def passing(self, filters: list[str]) -> int:
        left = self.everything
        for one in filters:
            left = left and left & self.with_filter(one)
        return left

    def with_words(self, filters: Collection[str]) -> dict[str, int]:
        """Few searches have the same words, but many share some, so each phrase is looked for by itself."""
        queries = {one: reading.read(" ".join(QueryDict(one).getlist("q")).strip(), self.now.date()) for one in filters}
        terms = {term for query in queries.values() for term in chain(*query.wanted, query.unwanted)}
        phrases = {term: term.tsquery.split(" | ") for term in terms if not term.meaning}
        with_phrase = self.ask_phrases(set(chain(*phrases.values())))

        def having(term: Term) -> int:
            return self.with_fact(term) if term.meaning else union(map(with_phrase.__getitem__, phrases[term]))

        answers = {}
        for one, query in queries.items():
            answers[one] = self.everything if query.wanted or query.unwanted else self.with_filter(one)
            for group in query.wanted:
                answers[one] &= union(map(having, group))
            answers[one] &= ~union(map(having, query.unwanted))
        return answers

    def ask_filter(self, one: str) -> int:
        return self.ask(searches.matches(QueryDict(one), self.now, self.documents))

    def ask_fact(self, term: Term) -> int:
        return self.ask(conditions.with_words(self.documents, Query([[term]], []), self.now))

    def ask_phrases(self, tsqueries: set[str]) -> dict[str, int]:
        """In one statement. The ORM would take far longer to write one for each than PostgreSQL takes to run them."""
        if not tsqueries:
            return {}
        where, params = where_of(self.documents.filter(conditions.is_anywhere(STAND_IN, self.now)))
        where %= tuple("phrase.query" if param == STAND_IN else "%s" for param in params)
        others = [param for param in params if param != STAND_IN]
        rows = run(EACH_PHRASE.format(PLACES.format(where)), [*others, list(tsqueries)], keep_plan=False)
        return {tsquery: bits_at(places) for tsquery, places in rows}

    def ask(self, documents: Documents) -> int:
        try:
            where, params = where_of(documents)
        except EmptyResultSet:
            return 0
        except FullResultSet:
            return self.everything
        [(places,)] = run(PLACES.format(where), params, keep_plan=False)
        return bits_at(places)


def where_of(documents: Documents) -> tuple[str, list[object]]:
    sql, params = documents.query.get_compiler(connection=connection).compile(documents.query.where)
    return sql, list(params)


def bits_at(places: list[int] | None) -> int:
    return sum(1 << place for place in places or ())


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)
