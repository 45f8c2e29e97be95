"""Making a list source's postings follow its rows. The caller holds the company's lock.

The rows are stored as the one page of a scan, so their postings have the same trail as any other. No strikes are
counted, since nothing here can be a passing fault of a board: whoever dropped a row has judged that already.
"""

from collections import defaultdict
from datetime import datetime

import msgspec
from django.db.models import Q

from scans import decisions
from scans.claim import overtake
from scans.commit import Effects, finish
from scans.gateway.transport import Reply
from scans.models import Occurrence, Scan, Snapshot, Verification
from scans.reading import FetchedPage, Reading
from scans.recorder import Recorder
from scans.sightings import apply_sightings
from scans.stored_postings import StoredPosting, open_postings
from sources.adapters.listed import ListRow
from sources.adapters.types import BoardList, Request
from sources.models import ListedJob, Source

Reason = Verification.Reason
Closure = tuple[Reason, str, str]  # With its evidence, and the person behind it.


def commit_rows(source: Source, now: datetime) -> Effects:
    """A paused or retired source takes in nothing, but its jobs still leave."""
    jobs = list(source.listed_jobs.select_related("job_list").select_for_update(of=["self"]).order_by("pk"))
    current = [job for job in jobs if job.status(now) == ListedJob.State.LISTED]
    before = open_postings(source.pk)
    effects = Effects()
    scan = begin(source, now) if source.is_enabled and jobs else None
    if scan:
        reading = store_page(scan, current, jobs[0].job_list.url or f"list:{jobs[0].job_list}")
        sighted = apply_sightings(scan, source, reading, before, now)
        mark_news(sighted.new, current)
        effects = Effects(touched=sighted.touched, descriptions=sighted.descriptions)
        scan.seen = len(current)
        scan.new = len(sighted.new)
        scan.changed = len(sighted.changed)
        scan.reopened = len(sighted.reopened)
    current_keys = {job.key for job in current}
    expired = close(source, [one for key, one in before.items() if key not in current_keys], jobs, now)
    effects.touched |= expired
    if scan:
        scan.expired = len(expired)
        source.verified = True
        source.last_success_at = now
        finish(scan, source, now)
        source.listed_jobs.filter(pk__any=[job.pk for job in jobs if job.is_pending]).update(is_pending=False)
    return effects


def begin(source: Source, now: datetime) -> Scan:
    overtake(source, now)
    return Scan.objects.create(source=source, generation=source.generation, state=Scan.State.COMMITTED, started_at=now)


def store_page(scan: Scan, jobs: list[ListedJob], url: str) -> Reading:
    source = scan.source
    body = msgspec.json.encode([ListRow(job.key, job.origin, job.details) for job in jobs])
    recorder = Recorder(scan)
    recorder.record(Request(url), Reply(200, body=body), Snapshot.Purpose.LIST)
    page = source.adapter.read_page(source.board, body)
    fetched = FetchedPage(0, recorder.snapshot_id, recorder.sha256, page, recorder.fetched_at)
    return Reading(BoardList(source.board, {row.id: row for row in page.rows}), [fetched])


def mark_news(new_ids: set[int], jobs: list[ListedJob]) -> None:
    """What counts is the list's first reading, and not this source's: a list gains companies as it goes."""
    if new_ids:
        new = Occurrence.objects.filter(pk__any=new_ids)
        news = [job.key for job in jobs if job.is_news]
        new.update(backfill=~Q(external_id__any=news) if news else True)


def close(source: Source, postings: list[StoredPosting], jobs: list[ListedJob], now: datetime) -> set[int]:
    by_key = {job.key: job for job in jobs}
    alike = defaultdict(list)
    for posting in postings:
        alike[closure_of(by_key.get(posting.external_id))].append(posting.id)
    expired: set[int] = set()
    for (reason, evidence, by), ids in alike.items():
        expired |= decisions.expire(source, ids, evidence, by, now, reason)
    return expired


def closure_of(job: ListedJob | None) -> Closure:
    if job is None:
        return Reason.DROPPED, "Its list no longer has it under this company.", ""
    if job.state == ListedJob.State.LISTED:
        return Reason.END_DATE, f"Its last day was {job.last_day}.", ""
    if job.state == ListedJob.State.DROPPED:
        if job.changed_by:
            return Reason.DROPPED, f"It was taken off the list {job.job_list}.", job.changed_by
        return Reason.DROPPED, f"The list {job.job_list} no longer has it, or its own board has taken over.", ""
    if job.changed_by:
        return Reason.REVIEWER, "It was removed from its list.", job.changed_by
    return Reason.DROPPED, "The same job has closed on the employer's own board.", ""
