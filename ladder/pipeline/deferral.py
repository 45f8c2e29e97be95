"""Which postings may do without a job for now, and which need theirs. The caller holds the company's lock.

A posting waits only while no rule could join it to another. So its job, whenever it is made, is the one that it would
have had all along.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

from django.db.models import QuerySet

from identity import keys
from jobs.scope import deferred_within, stored_scope
from scans import deferring
from scans.deferring import Label
from scans.models import Deferred
from sources.adapters.types import Posting
from sources.db.statements import array, run
from sources.facts.sifting import level_alone
from sources.models import Source

# Postings of two sources can be duplicates, so a company that has several defers none.
LEFT_OUT = """
    SELECT levels_left_out FROM jobs_scope WHERE (SELECT count(*) FROM sources_source WHERE company_id = %s) = 1
"""
# For a company that has a deferred posting: how many sources it has, and whether the first has an unseen posting.
SOURCES = """
    SELECT count(*), EXISTS (SELECT FROM scans_occurrence WHERE source_id = min(source.id) AND last_seen_at IS NOT NULL)
    FROM sources_source AS source WHERE company_id = %s
    HAVING bool_or((SELECT true FROM scans_deferred WHERE source_id = source.id ORDER BY title LIMIT 1))
"""
# Under one title, a posting that came after another was last seen may be its repost.
POSSIBLE_REPOSTS = """
    WITH deferred AS (
        SELECT occurrence_id, title FROM scans_deferred
        WHERE source_id = (SELECT id FROM sources_source WHERE company_id = %(company)s)
            AND title = ANY(%(titles)s::bigint[])
    ), block AS (
        SELECT * FROM deferred UNION ALL
        SELECT occurrence_id, title FROM identity_signature
        WHERE company_id = %(company)s AND title = ANY(ARRAY(SELECT title FROM deferred))
    )
    SELECT occurrence_id FROM deferred WHERE title IN (
        SELECT title FROM block JOIN scans_occurrence ON id = occurrence_id
        GROUP BY title HAVING min(last_seen_at) < max(first_seen_at)
    )
"""
TITLES = "SELECT title FROM scans_deferred WHERE occurrence_id = ANY(%s::bigint[])"


class Sifter:
    """Labels the postings of one company that may wait. It reads the scope when it is first asked."""

    def __init__(self, company_id: int) -> None:
        self.company_id = company_id

    @cached_property
    def levels_left_out(self) -> list[str]:
        return next((levels for (levels,) in run(LEFT_OUT, [self.company_id])), [])

    def __call__(self, posting: Posting) -> Label | None:
        if not self.levels_left_out or (level := level_alone(posting)) not in self.levels_left_out:
            return None
        return Label(level=level, title=keys.title_key(posting.title), address=keys.address_digest(posting.url))


def of_company(company_id: int) -> QuerySet[Deferred]:
    return Deferred.objects.filter(source__company=company_id)


def needed_for_matching(company_id: int, touched: Collection[int], titles: Collection[int]) -> set[int]:
    """The deferred postings that a rule may join to another, now that these postings and title keys are touched."""
    counted = run(SOURCES, [company_id])
    if not counted:
        return set()
    [(sources, any_unseen)] = counted
    if sources > 1:
        return set(of_company(company_id).values_list("occurrence", flat=True))
    if not any_unseen:
        return set()
    titles = {*titles, *(title for (title,) in run(TITLES, [array(touched)], keep_plan=False))}
    return {pk for (pk,) in run(POSSIBLE_REPOSTS, {"company": company_id, "titles": array(titles)}, keep_plan=False)}


def admitted() -> QuerySet[Deferred]:
    """Those that the stored scope may let in."""
    return deferred_within(stored_scope())


def let_in_already(levels: Mapping[int, str]) -> set[int]:
    """Those that were deferred at a level that the scope has since admitted. An edit is not what lets them in."""
    left_out = stored_scope().levels_left_out if levels else []
    return {pk for pk, level in levels.items() if level not in left_out}


def complete(occurrence_ids: Collection[int]) -> set[int]:
    """Write the revisions of those that are deferred, and return those. They have yet to be given jobs."""
    by_source = defaultdict(set)
    for pk, source_id in Deferred.objects.filter(occurrence__any=occurrence_ids).values_list("occurrence", "source"):
        by_source[source_id].add(pk)
    sources = Source.objects.in_bulk(by_source)
    return {pk for source_id, ids in by_source.items() for pk in deferring.complete(sources[source_id], ids)}
