"""Matching many searches against a batch of jobs.

A search is the jobs that pass all its filters, and thousands of searches share a few filters. So each distinct filter
is put to the listing's own code once, and its answer is kept as one bit for each job.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from uuid import UUID

from django.core.exceptions import EmptyResultSet
from django.db import transaction
from django.http import QueryDict

from api.search.filters import JOINT_FILTERS
from ladder.alerts import searches
from sources.db.statements import array, run

FILTER_OF = {parameter: name for name, parameters in JOINT_FILTERS.items() for parameter in parameters}
DOCUMENTS = '"jobs_searchdocument"'
# With the listing's indexes, a filter costs the same however many other jobs there are.
COPY = (
    f"CREATE TEMPORARY TABLE batch (LIKE {DOCUMENTS} INCLUDING INDEXES)",
    f"INSERT INTO batch SELECT * FROM {DOCUMENTS} WHERE job_id = ANY(%(jobs)s::uuid[])",
    "SELECT gin_clean_pending_list(indexrelid) FROM pg_index JOIN pg_class ON oid = indexrelid"
    " WHERE indrelid = 'batch'::regclass AND relam = (SELECT oid FROM pg_am WHERE amname = 'gin')",
    "ANALYZE batch (job_id, status, level)",
)


def match(saved: Collection[str], job_ids: list[UUID], now: datetime) -> dict[str, list[UUID]]:
    """For each of these searches, those of these jobs that the listing gives for it."""
    filters = {search: filters_of(search) for search in saved}
    uses = Counter(one for own in filters.values() for one in own)
    with copied(job_ids):
        batch = Batch(job_ids, now)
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
        self.bits = {job_id: 1 << place for place, job_id in enumerate(job_ids)}
        self.answers: dict[str, int] = {}

    def passing(self, filters: list[str]) -> list[UUID]:
        left = (1 << len(self.job_ids)) - 1
        for one in filters:
            if one not in self.answers:
                self.answers[one] = self.ask(one)
            left &= self.answers[one]
            if not left:
                return []
        return list(self.jobs_in(left))

    def ask(self, query: str) -> int:
        documents = searches.matches(QueryDict(query), self.now)
        try:
            sql, params = documents.values_list("job").query.sql_with_params()
        except EmptyResultSet:
            return 0
        rows = run(sql.replace(f"FROM {DOCUMENTS}", f"FROM batch AS {DOCUMENTS}", 1), params, keep_plan=False)
        return sum(self.bits[job_id] for job_id in {job_id for (job_id,) in rows})

    def jobs_in(self, bits: int) -> Iterator[UUID]:
        while bits:
            place = bits.bit_length() - 1
            yield self.job_ids[place]
            bits ^= 1 << place
