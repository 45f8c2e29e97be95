"""Asking a sample of a large listing, where asking all of it would keep a visitor waiting.

The sample is some of the table's pages, and always the same ones, so its cost is fixed and its answers agree.
"""

from typing import Any, Self

from django.core.cache import cache
from django.core.exceptions import EmptyResultSet
from django.db.models import Count, Q, QuerySet, Value

from api.search import publication
from api.search.publication import Documents
from sources.db import statements
from sources.facts.level import EARLY_CAREER

# No listing of fewer documents is sampled.
LARGE = 50_000
# So many documents, scattered over a large table, are read in about 50 ms.
MOST_READ = 10_000
MOST_COUNTED = 5000  # An exact count of more would seldom end in time.
# The sizes of the samples: one that tells many matches from few, and one that estimates their number.
GLANCE = 2500
SURVEY = 15_000
# Looking for words in a description takes ten times as long as the rest of a document does.
MOST_DESCRIPTIONS = 2000
MOST_DESCRIBED_CANDIDATES = 2 * MOST_DESCRIPTIONS  # Reading them all is worth more time, since it ends the search.
DESCRIBED = Q(level__in=EARLY_CAREER)
SHARE_KEPT_SECONDS = 600
# Each takes the table's name, so that any query of the documents can be run on it.
SAMPLED = """
    WITH jobs_searchdocument AS NOT MATERIALIZED (
        SELECT * FROM jobs_searchdocument TABLESAMPLE SYSTEM (%s) REPEATABLE (0)
    ) {}
"""
NARROWED = "WITH jobs_searchdocument AS MATERIALIZED ({}) {}"


class Estimate(int):
    """A number that comes from a sample. So does any sum or difference that it is a part of."""

    def __add__(self, other: int) -> Self:
        return type(self)(int(self) + int(other))

    __radd__ = __add__

    def __sub__(self, other: int) -> Self:
        return self + -other

    def __rsub__(self, other: int) -> Self:
        return type(self)(other - int(self))


def is_estimate(number: object) -> bool:
    return isinstance(number, Estimate)


class Sample:
    """About so many of the documents."""

    def __init__(self, size: float, population: float) -> None:
        self.share = min(1.0, size / population)

    def rows(self, query: QuerySet[Any, Any], *, among: QuerySet[Any, Any] | None = None) -> list[Any]:
        """`among` narrows the sample first, and selects the columns that `query` reads."""
        try:
            sql, params = (query if among is None else among).query.sql_with_params()
            sql = SAMPLED.format(sql)
            if among is not None:
                outer, outer_params = query.query.sql_with_params()
                sql, params = NARROWED.format(sql, outer), (*params, *outer_params)
        except EmptyResultSet:
            return []
        return statements.run(sql, [100 * self.share, *params], keep_plan=False)

    def counts(self, documents: Documents, *counted: Count) -> list[Estimate]:
        """Several counts of these documents, from one reading."""
        rows = self.rows(documents.values(whole=Value(1)).annotate(**{f"n{at}": one for at, one in enumerate(counted)}))
        return [self.scaled(number) for number in (rows[0][1:] if rows else [0] * len(counted))]

    def count(self, documents: Documents) -> Estimate:
        return self.counts(documents, Count("*"))[0]

    def scaled(self, number: int) -> Estimate:
        return Estimate(round(number / self.share))


def described_share(population: float) -> float:
    """The part of all documents that may hold a description's words."""

    def measured() -> float:
        early = publication.active_documents().filter(DESCRIBED)
        return Sample(GLANCE, population).count(early) / population

    return float(cache.get_or_set("described-share", measured, SHARE_KEPT_SECONDS) or 0)
