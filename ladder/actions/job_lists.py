"""Making a list's jobs follow a new reading of it, whether that is an imported file or a followed address."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from itertools import takewhile

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from msgspec.structs import replace

from ladder.actions import listing
from ladder.pipeline.listed import update_postings
from scans.verdict import is_many_at_once
from sources.adapters.listed import JobDetails, address_key
from sources.digests import digest
from sources.errors import Refusal
from sources.models import JobList, ListChange, ListedJob, Source
from sources.plurals import counted
from sources.policy import Signing
from sources.source_list.job_values import read_url
from sources.source_list.jobs import JobRow, job_key, name_key

State = ListedJob.State
LONGEST_NAME = 70
# Nobody looks at a followed list before it is applied, so it is doubted sooner than a file.
FEWEST_ROWS_CUT_OFF = 2
FEWEST_ROWS_SHRUNK = 3
LARGEST_DAILY_SHRINKING = 0.1


class Result(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    CLOSED = "closed"  # The list says so.
    ENDED = "ended"
    KEPT_AS_EDITED = "kept_as_edited"
    REMOVED_EARLIER = "removed_earlier"
    LEFT_TO_ITS_BOARD = "left_to_its_board"
    UNREADABLE = "unreadable"


@dataclass
class Applied:
    """What a reading came to."""

    results: list[tuple[JobRow, Result]] = field(default_factory=list)
    dropped: list[ListedJob] = field(default_factory=list)
    held: int = 0
    source_ids: set[int] = field(default_factory=set)  # Of the jobs that it lists.
    changed_source_ids: set[int] = field(default_factory=set)
    unpublished: list[Source] = field(default_factory=list)
    change: ListChange | None = None

    @property
    def counts(self) -> dict[str, int]:
        return dict(Counter(str(result) for _, result in self.results))

    def in_words(self) -> str:
        counts = ", ".join(f"{number:,} {result.replace('_', ' ')}" for result, number in self.counts.items())
        words = [f"Rows: {counts}."]
        if self.dropped:
            words.append(f"The list has dropped {counted(len(self.dropped), 'job')}.")
        if self.held:
            words.append(held_in_words(self.held))
        return " ".join(words)


def held_in_words(held: int) -> str:
    staying = counted(
        held, "job that it lacks stays until its end date", "jobs that it lacks stay until their end dates"
    )
    return f"The list has shrunk too much to be believed, so {staying}, unless an operator accepts the loss."


def has_shrunk(before: set[int], now: set[int]) -> bool:
    lost = len(before - now)
    return lost * 2 > len(before) or is_many_at_once(lost, len(before))


def is_cut_short(before: Sequence[int], now: set[int]) -> bool:
    """It has grown shorter, by losing its last rows or many. One that swaps old rows for new ones has not."""
    shorter_by = len(set(before)) - len(now)
    cut_off = len(list(takewhile(lambda key: key not in now, reversed(before))))
    is_most_of_the_loss = cut_off * 2 > len(set(before) - now)
    if shorter_by > 0 and cut_off >= FEWEST_ROWS_CUT_OFF and is_most_of_the_loss:
        return True
    return shorter_by >= FEWEST_ROWS_SHRUNK and shorter_by > len(before) * LARGEST_DAILY_SHRINKING


class ListReading:
    """Sets the rows beside the list's jobs, and works out what changes. The caller holds the lock of lists."""

    def __init__(self, job_list: JobList, rows: Sequence[JobRow], leave_to: Callable[[Source], bool]) -> None:
        """`leave_to` says whether a board of ours makes the rows at its addresses needless."""
        self.job_list = job_list
        self.rows = rows
        self.leave_to = leave_to
        self.now = timezone.now()
        self.jobs = list(job_list.jobs.order_by("pk"))
        self.keys = {job.key for job in self.jobs}
        self.before = {job.pk: listing.columns_of(job) for job in self.jobs}
        self.sources = listing.ListSources(
            job_list, {row.url for row in rows if row.details and not row.is_closed}, self.now
        )
        self.known_rows = set(job_list.row_keys)
        self.new: list[ListedJob] = []
        self.applied = Applied()

    def work_out(self, *, believe: bool) -> None:
        """With `believe`, the jobs that it lacks are dropped however many they are."""
        partners = pair_up(self.rows, self.jobs)
        for number, row in enumerate(self.rows):
            self.applied.results.append((row, self.take(row, partners.get(number))))
        self.give_sources()
        is_doubted = not believe and self.lacks_too_much(partners)
        paired = {job.pk for job in partners.values()}
        for job in self.jobs:
            if job.pk not in paired and job.state == State.LISTED:
                if (is_doubted or (job.is_held and not believe)) and job.ends_at > self.now:
                    job.is_held = True
                    self.applied.held += 1
                else:
                    self.drop(job)
        self.job_list.row_keys = [
            digest(job_key(row.details)) for row in self.rows if row.details and not row.is_closed
        ]

    def give_sources(self) -> None:
        companies = [self.sources.company_for(job.details) for job in self.new]
        self.sources.add_sources(companies)
        for job, company in zip(self.new, companies, strict=True):
            job.source = self.sources.by_company[company.pk]
            self.applied.source_ids.add(job.source_id)

    def lacks_too_much(self, partners: dict[int, ListedJob]) -> bool:
        is_closed = {digest(job_key(row.details)): row.is_closed for row in self.rows if row.details}
        # A row that was open and is now marked closed is still there. One that was closed before was never counted.
        present = {key for key, closed in is_closed.items() if key in self.known_rows or not closed}
        # So is one that was retyped, has lost its link, or cannot be read today.
        present |= {digest(job_key(job.details)) for job in partners.values()} & self.known_rows
        if self.job_list.is_followed and is_cut_short(self.job_list.row_keys, present):
            return True
        return has_shrunk(self.known_rows, present)

    def take(self, row: JobRow, job: ListedJob | None) -> Result:
        if job:
            job.is_held = False
        if row.is_closed:
            if job and job.state == State.LISTED:
                self.drop(job)
            return Result.CLOSED
        if row.details is None:
            return Result.UNREADABLE
        if self.is_left_to_its_board(row, job):
            if job and job.state == State.LISTED:
                job.state = State.DROPPED
            return Result.LEFT_TO_ITS_BOARD
        details = replace(row.details, level=row.details.level or self.job_list.level)
        return self.update(job, row, details) if job else self.add(row, details)

    def is_left_to_its_board(self, row: JobRow, job: ListedJob | None) -> bool:
        """A job that is on the site stays until its board's first scan, which takes it over under the same id."""
        board = self.sources.board_source(row.url)
        if board is None or (job and job.is_edited) or not self.leave_to(board):
            return False
        awaits_first_scan = board.is_enabled and board.may("fetch", self.now) and not board.has_sightings
        return not (job and job.state == State.LISTED and awaits_first_scan)

    def add(self, row: JobRow, details: JobDetails) -> Result:
        is_news = bool(self.known_rows) and digest(job_key(details)) not in self.known_rows
        job = ListedJob(job_list=self.job_list, origin=row.origin, listed_at=self.now, is_news=is_news)
        job.set_details(details)
        if job.ends_at <= self.now:
            return Result.ENDED
        job.key = listing.new_key(details, self.keys)
        job.board = self.sources.board_key(row.url)
        self.keys.add(job.key)
        self.new.append(job)
        return Result.ADDED

    def update(self, job: ListedJob, row: JobRow, details: JobDetails) -> Result:
        if job.state == State.REMOVED:
            return Result.REMOVED_EARLIER
        is_back = job.state == State.DROPPED
        differs = details != job.details
        job.state = State.LISTED
        if is_back and job.ends_at <= self.now:  # It has been advertised anew.
            job.listed_at = self.now
            job.set_details(job.details)
        if differs and not job.is_edited:
            job.set_details(details)
            job.origin = row.origin
        if job.ends_at <= self.now:
            return Result.ENDED
        self.applied.source_ids.add(job.source_id)
        if is_back:
            return Result.ADDED
        if differs:
            return Result.KEPT_AS_EDITED if job.is_edited else Result.CHANGED
        return Result.UNCHANGED

    def drop(self, job: ListedJob) -> None:
        job.state = State.DROPPED
        job.is_held = False
        if job.ends_at > self.now:
            self.applied.dropped.append(job)

    def write(self, by: str) -> Applied:
        """A reading by a person, who is named in `by`, is recorded as a change that can be undone."""
        altered = [job for job in self.jobs if listing.columns_of(job) != self.before[job.pk]]
        changed = altered + self.new
        listing.save_jobs(changed, by, self.now)
        applied = self.applied
        applied.changed_source_ids = {job.source_id for job in changed}
        applied.unpublished = listing.unpublished(applied.source_ids, self.now)
        if by and changed:
            before = {job.pk: self.before[job.pk] for job in altered}
            summary = f"Imported {self.job_list}. {applied.in_words()}"
            applied.change = listing.record_change(changed, before, summary, by, "", self.now)
        return applied


def pair_up(rows: Sequence[JobRow], jobs: Iterable[ListedJob]) -> dict[int, ListedJob]:
    """The stored job of each row, by the row's index. A row whose title was retyped is known by its address."""
    free = {job.pk: job for job in jobs}
    by_key = {job.key: job for job in free.values()}
    exact = {job_key(job.details): job for job in free.values()}
    partners = {}
    for number, row in enumerate(rows):
        # A job that staff have edited still has the id that its row gave it.
        job = row.details and (exact.get(job_key(row.details)) or by_key.get(listing.new_key(row.details, ())))
        if job and free.pop(job.pk, None):
            partners[number] = job
    by_address = defaultdict(list)
    for job in free.values():
        by_address[address_key(job.details.url)].append(job)
    uses = Counter(map(address_of, rows))
    for number, row in enumerate(rows):
        alike = by_address.get(address_of(row), []) if number not in partners else []
        if row.details is None:  # A row that cannot be read today is no reason to drop its job.
            partners |= {number: alike.pop()} if alike else {}
        elif len(alike) == 1 == uses[address_of(row)] and job_key(alike[0].details)[0] == job_key(row.details)[0]:
            partners[number] = alike.pop()
    taken = {job.pk for job in partners.values()}
    return partners | pair_by_name(rows, (job for job in free.values() if job.pk not in taken))


def pair_by_name(rows: Sequence[JobRow], jobs: Iterable[ListedJob]) -> dict[int, ListedJob]:
    """The job of each closed row that has lost its address."""
    partners = {}
    by_name = defaultdict(list)
    for job in jobs:
        if job.state == State.LISTED:
            by_name[name_key(job.details.company, job.details.title)].append(job)
    for number, row in enumerate(rows):
        if row.closes and (named := by_name[row.closes]):
            partners[number] = named.pop()
    return partners


def address_of(row: JobRow) -> str:
    with suppress(Refusal):
        return address_key(row.url if row.details else read_url(row.url))
    return ""


def list_name(written: str) -> str:
    return slugify(written.replace(".", "-").replace("/", "-"), allow_unicode=True)[:LONGEST_NAME].casefold() or "list"


def import_jobs(
    name: str,
    rows: Sequence[JobRow],
    by: str,
    approval: Signing | None = None,
    *,
    level: str = "",
    believe: bool = False,
    dry_run: bool = False,
) -> Applied:
    """Make the list of this name hold these rows. A later file under the same name takes their place."""
    with transaction.atomic():
        listing.lock_lists()
        name = list_name(name)
        job_list, _ = JobList.objects.get_or_create(name=name, defaults={"kind": JobList.Kind.IMPORTED})
        if job_list.kind != JobList.Kind.IMPORTED or name == JobList.BY_HAND_NAME:
            raise Refusal(
                f"The name {name!r} belongs to a list that is not a file. Choose another.",
                command="import_jobs FILE --list NAME",
            )
        job_list.level = level or job_list.level
        reading = ListReading(job_list, rows, leave_to=lambda board: False)
        reading.work_out(believe=believe)
        if approval:
            latest_end = max((job.ends_at for job in reading.jobs + reading.new), default=reading.now)
            listing.permit(reading.applied.source_ids, approval, until=latest_end)
        applied = reading.write(by)
        note_reading(job_list, applied.in_words(), reading.now)
        transaction.set_rollback(dry_run)
    if not dry_run:
        update_postings(applied.changed_source_ids)
    return applied


def note_reading(job_list: JobList, outcome: str, now: datetime) -> None:
    job_list.read_at = now
    job_list.outcome = outcome
    job_list.error = ""
    job_list.save()


def drop_jobs(jobs: list[ListedJob], summary: str, by: str) -> set[int]:
    """The caller holds the lock of lists, and then updates the postings of the sources that this returns."""
    now = timezone.now()
    before = {job.pk: listing.columns_of(job) for job in jobs}
    for job in jobs:
        job.state = State.DROPPED
        job.is_held = False
    listing.save_jobs(jobs, by, now)
    if jobs and summary:
        listing.record_change(jobs, before, summary, by, "", now)
    return {job.source_id for job in jobs}


def accept_loss(job_list: JobList, by: str) -> str:
    """Drop the jobs that a shrunken list lacks."""
    with transaction.atomic():
        listing.lock_lists()
        held = list(job_list.jobs.current(timezone.now()).filter(is_held=True))
        if not held:
            raise Refusal(f"{job_list} holds back no loss, so nothing was changed.")
        summary = f"Accepted that {job_list} has dropped {counted(len(held), 'job')}."
        source_ids = drop_jobs(held, summary, by)
    update_postings(source_ids)
    return summary
