"""Showing a family once. It stands where the first of its matching jobs stands, and that job leads it."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from msgspec import structs

from api.published import Family, PublishedJob
from api.search import positions, publication, reorderings
from api.search.orders import Key, job_id_of
from api.search.publication import Documents
from api.search.query_plan import Seeker
from api.search.traversals import Traversal

MOST_OTHERS = 50
LARGEST_BATCH = 5000


class Group(NamedTuple):
    """The matching jobs of one family: the place of its leader, and the others in their order."""

    key: Key
    other_ids: list[UUID]
    family: int | None = None  # A document has none until an upgrade has rewritten it.


def next_groups(
    documents: Documents, seeker: Seeker, traversal: Traversal, limit: int
) -> tuple[list[Group], Key | None]:
    """Read on through the jobs until enough of them lead a family. The others have been shown with their leaders.

    Also gives the place where the search stopped, if it did so with too few.
    """
    order = traversal.direction
    met: list[Group] = []
    reached = traversal.after
    batch = limit * 2
    while True:
        families = [group.family for group in met if group.family is not None]
        unmet = documents.exclude(family__any=families) if families else documents
        keys, stopped_at = positions.next_keys(unmet, seeker, replace(traversal, after=reached), batch)
        met += groups_of(keys, documents, traversal)
        ahead = [group for group in met if order.is_after(group.key, traversal.after)]
        ahead.sort(key=lambda group: group.key, reverse=order.descending)
        if len(keys) < batch and not stopped_at:
            return ahead[:limit], None
        reached = stopped_at or keys[-1]
        # Going backwards, a family is met at its last job, so its leader can lie beyond jobs that are yet unread.
        settled = [group for group in ahead if not order.is_after(group.key, reached)]
        if len(settled) >= limit:
            return settled[:limit], None
        if stopped_at:
            return settled, stopped_at
        batch = min(batch * 2, LARGEST_BATCH)


def groups_of(keys: list[Key], documents: Documents, traversal: Traversal) -> list[Group]:
    """The whole group of each of these jobs."""
    if not keys:
        return []
    found = publication.active_documents().filter(job__any=[job_id_of(key) for key in keys])
    family_of = dict(found.values_list("job", "family"))
    members = documents.filter(family__any=set(family_of.values()) - {None})
    groups = [Group(key, []) for key in keys if family_of.get(job_id_of(key)) is None]
    # A job that opened meanwhile must not lead its family to a page that has already been read.
    late = reorderings.opened_since(traversal.began, members) if traversal.after else set()
    for family, member_keys in keys_by_family(members, traversal).items():
        leader, *others = sorted(member_keys, key=lambda key: job_id_of(key) in late)
        groups.append(Group(leader, [job_id_of(key) for key in others], family))
    return groups


def keys_by_family(members: Documents, traversal: Traversal) -> dict[int, list[Key]]:
    order = traversal.order
    rows = list(members.values_list("family", *order.selected))
    earlier = {}
    if reorderings.any_since(traversal.began):
        earlier = {job_id_of(key): key for key in positions.earlier_keys(members, traversal.began, order)}
    by_family = defaultdict(list)
    for row in rows:
        by_family[row[0]].append(earlier.get(job_id_of(row), row[1:]))
    return {family: sorted(keys, reverse=order.descending) for family, keys in by_family.items()}


def read_leaders(groups: list[Group], now: datetime) -> list[PublishedJob]:
    """Each with its family."""
    job_ids = [job_id for group in groups for job_id in (job_id_of(group.key), *group.other_ids[:MOST_OTHERS])]
    jobs = {job.id: job for job in publication.open_jobs(job_ids, now)}
    leaders = []
    for group in groups:
        if leader := jobs.get(job_id_of(group.key)):
            others = [jobs[job_id] for job_id in group.other_ids if job_id in jobs]
            leaders.append(structs.replace(leader, family=Family(1 + len(group.other_ids), others)))
    return leaders
