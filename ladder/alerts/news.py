"""Which jobs are news. The change feed says what the public has gained, and the evidence says why."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import Min

from jobs.models import Change, OutboxEvent
from ladder.alerts.models import Announcement, News, Progress
from sources.db import bulk
from sources.db.statements import array, run

Kind = Change.Kind
# For so long after its discovery, a job is matched again whenever the employer says more about it.
NEW_FOR = timedelta(days=7)
# A scan's time is that of the start of its commit, which others see only at its end.
LONGEST_COMMIT = timedelta(minutes=10)
ENTRIES_AT_ONCE = 5000

# Of each job's first posting. A revision that reads the same bytes again, or is the first by a new adapter, is
# Ladder's change of mind and not the employer's.
EVIDENCE = """
    SELECT member.job_id, posting.first_seen_at, given.id, coalesce(scan.finished_at, posting.first_seen_at),
        EXISTS (SELECT FROM identity_identitydecision WHERE right_id = posting.id AND verdict = 'same'),
        (job.facts ->> 'posted_at')::timestamptz,
        (
            SELECT min(finished_at) FROM scans_scan
            WHERE source_id = posting.source_id AND started_at > %(restored_at)s::timestamptz
                AND state IN ('committed', 'quarantined')
        )
    FROM jobs_member AS member
    JOIN jobs_job AS job ON job.id = member.job_id
    JOIN scans_occurrence AS posting ON posting.id = member.occurrence_id
    CROSS JOIN LATERAL (
        SELECT id, snapshot_id FROM (
            SELECT id, snapshot_id,
                adapter_version <> lag(adapter_version) OVER alike
                    OR snapshot_id = lag(snapshot_id) OVER alike AS reread
            FROM scans_revision WHERE occurrence_id = posting.id
            WINDOW alike AS (PARTITION BY row IS NULL ORDER BY id)
        ) AS revisions
        WHERE reread IS NOT TRUE ORDER BY id DESC LIMIT 1
    ) AS given
    LEFT JOIN scans_snapshot AS snapshot ON snapshot.id = given.snapshot_id
    LEFT JOIN scans_scan AS scan ON scan.id = snapshot.scan_id
    WHERE member.job_id = ANY(%(jobs)s::uuid[]) AND member.home = member.job_id
"""
# Only its text can show whether such a job replaces the missing posting that has its title and place.
POSSIBLE_REPOSTS = """
    SELECT DISTINCT member.job_id
    FROM jobs_member AS member
    JOIN identity_signature AS own ON own.occurrence_id = member.occurrence_id AND own.text IS NULL
    JOIN identity_signature AS other ON (other.company_id, other.title) = (own.company_id, own.title)
        AND other.occurrence_id < own.occurrence_id AND other.text IS NOT NULL AND other.places = own.places
    JOIN scans_occurrence AS missing ON missing.id = other.occurrence_id AND missing.last_seen_at IS NOT NULL
    WHERE member.job_id = ANY(%s::uuid[])
"""
# If either job was delivered, the survivor counts as delivered.
HAND_OVER = """
    INSERT INTO alerts_announcement AS kept (job_id, subscription_id, due_at)
    SELECT news.job_id, subscription_id, due_at FROM alerts_announcement AS merged, alerts_news AS news
    WHERE merged.job_id = %(merged)s AND news.job_id = %(survivor)s
    ON CONFLICT (job_id, subscription_id) DO UPDATE SET due_at = NULL WHERE excluded.due_at IS NULL
"""


class Entry(NamedTuple):
    number: int
    kind: str
    job_id: UUID
    at: datetime
    merged_into: UUID | None


class Evidence(NamedTuple):
    first_seen_at: datetime
    revision: int
    revised_at: datetime
    was_in_another_job: bool
    posted_at: datetime | None
    rescanned_at: datetime | None  # Its source's first scan since the last restore.

    def is_recent(self, entry: Entry) -> bool:
        return entry.at - self.first_seen_at < NEW_FOR

    def explains_opening(self, progress: Progress) -> bool:
        """Otherwise something that Ladder or its staff did has brought the job out: a split, a replay, a new rule."""
        is_settled = progress.settled_at is not None and self.revised_at < progress.settled_at - LONGEST_COMMIT
        return not is_settled and not self.was_in_another_job

    def may_predate(self, restored_at: datetime | None) -> bool:
        """The database that a restore replaced may have announced whatever the next scan finds again."""
        if restored_at is None or (self.posted_at and self.posted_at > restored_at):
            return False
        found_by_first_scan = self.rescanned_at is not None and self.first_seen_at <= self.rescanned_at
        return self.first_seen_at <= restored_at or found_by_first_scan


def read_feed(since: datetime, now: datetime) -> None:
    """Note the jobs that are to be matched. `since` is when the oldest subscription began. Call it in a transaction."""
    progress, _ = Progress.objects.get_or_create()
    # In this order, so that an event that is no longer waiting has its entry among those that are read.
    unpublished_since = OutboxEvent.objects.exclude(job=None).aggregate(at=Min("created_at"))["at"]
    newest = Change.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    feed = Change.objects.filter(pk__lte=newest, at__gte=since, backfill=False).order_by("pk")
    rows = feed.values_list("pk", "kind", "job", "at", "merged_into")
    while entries := [Entry(*row) for row in rows.filter(pk__gt=progress.change)[:ENTRIES_AT_ONCE]]:
        note_openings([entry for entry in entries if entry.kind == Kind.OPENED], progress, now)
        note_updates([entry for entry in entries if entry.kind == Kind.UPDATED], now)
        note_merges([entry for entry in entries if entry.kind == Kind.MERGED])
        progress.change = entries[-1].number
    progress.change = newest
    progress.settled_at = unpublished_since or now
    progress.save()


def evidence_of(job_ids: Collection[UUID], restored_at: datetime | None = None) -> dict[UUID, Evidence]:
    rows = run(EVIDENCE, {"jobs": array(job_ids), "restored_at": restored_at}, keep_plan=False) if job_ids else []
    return {job_id: Evidence(*columns) for job_id, *columns in rows}


def note_openings(entries: list[Entry], progress: Progress, now: datetime) -> None:
    evidence = evidence_of([entry.job_id for entry in entries], progress.restored_at)
    rows = []
    for entry in entries:
        own = evidence.get(entry.job_id)
        if (
            own
            and own.is_recent(entry)
            and own.explains_opening(progress)
            and not own.may_predate(progress.restored_at)
        ):
            rows.append({"job_id": entry.job_id, "published_at": entry.at, "revision": own.revision, "match_at": now})
    bulk.insert(News, rows, on_conflict="ignore")


def note_updates(entries: list[Entry], now: datetime) -> None:
    """A job is matched again when the employer has said more, and not when Ladder reads the same words differently."""
    latest = {entry.job_id: entry for entry in entries}
    known = News.objects.in_bulk(list(latest))
    revised = []
    for job_id, own in evidence_of(known).items():
        news = known[job_id]
        if own.revision > news.revision and own.is_recent(latest[job_id]):
            news.revision = own.revision
            news.match_at = now
            revised.append(bulk.row_of(news))
    bulk.insert(News, revised, on_conflict="replace")


def note_merges(entries: list[Entry]) -> None:
    """A survivor that is news takes over who has heard of the other job, and who is waiting to."""
    survivors = {entry.job_id: entry.merged_into for entry in entries}
    merged = News.objects.filter(pk__any=survivors)
    for job_id in merged.values_list("pk", flat=True):
        run(HAND_OVER, {"merged": job_id, "survivor": survivors[job_id]})
    Announcement.objects.filter(job__any=survivors).delete()
    merged.delete()


def possible_reposts(job_ids: Collection[UUID]) -> set[UUID]:
    return {job_id for (job_id,) in run(POSSIBLE_REPOSTS, [array(job_ids)], keep_plan=False)}
