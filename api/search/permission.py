"""What a source permits, in SQL. It is asked as each request is answered, so that a revocation shows at once."""

from datetime import datetime

from django.db.models import Q, Value

from api.search import sql


def source_may(permission: str, now: str) -> str:
    """A condition on a row of `sources_source`, with `now` in SQL too. Absent, revoked or lapsed means no.

    It is `Source.may`, and tests/api/test_agreement.py holds the two equal.
    """
    return f"(({permission}_until > {now}) IS TRUE)"


SCOPE = "SELECT query FROM jobs_scope"
RESTRICTIONS = f"""
    SELECT concat(string_agg(concat(id, {source_may("publish", "%(now)s")}), ' ' ORDER BY id), ({SCOPE}))
    FROM sources_source WHERE NOT {source_may("describe", "%(now)s")}
"""


def every_source_may(permission: str, now: datetime) -> Q:
    """For search documents. The forbidden sources are read once, and a job of one source costs one look among them."""
    forbidden = f"SELECT id FROM sources_source WHERE NOT {source_may(permission, '{now}')}"
    condition = f"""
        CASE WHEN cardinality({{sources}}) = 1 THEN ({{sources}})[1] NOT IN ({forbidden})
        ELSE NOT {{sources}} && ARRAY({forbidden}) END
    """
    return Q(sql.Condition(condition, sources="source_ids", now=Value(now)))


def restrictions(now: datetime) -> str:
    """The sources that may not be described, whether each may be published, and the scope. Caches depend on it."""
    return sql.value(RESTRICTIONS, now=now) or ""
