"""Following someone's list: adding the boards that it names, and publishing its own rows if that is permitted."""

import io
import logging
import re
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import count
from urllib.parse import urlsplit

import msgspec
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from ladder.actions import job_lists, list_discovery, listing
from ladder.actions.on_sources import decide_policy
from ladder.pipeline.listed import renew_sightings, update_postings
from scans.claim import fetching_is_on
from scans.list_fetching import fetch_list
from sources import policy
from sources.errors import Refusal
from sources.models import JobList, ListedJob, Source
from sources.plurals import counted
from sources.policy import Signing
from sources.private_boards import private_word, waiting_for_own_decision
from sources.registry import Addition, Entry, Result, add_sources
from sources.source_list import Columns, read_source_list
from sources.source_list.job_values import read_url
from sources.source_list.jobs import JobRow, read_job_list
from sources.text import text

READ_EVERY = timedelta(days=1)
FIRST_READ_WITHIN = timedelta(minutes=1)
RETRY_AFTER = timedelta(hours=3)
DISCOVERY_SECONDS = 120
GO_ON_AFTER = timedelta(minutes=15)  # If that was not enough.
# A reading that is due this soon is made now, so that a daily `ladder scan` does not miss every other one.
LEEWAY = timedelta(hours=1)
# GitHub's pages only show a file. Its bytes are on another host.
GITHUB = re.compile(
    r"https?://(?:www\.)?github\.com/([^/?#]+/[^/?#]+?)(?:\.git)?(?:/(blob|raw|tree)/([^?#]+?))?/?(?:[?#].*)?"
)
log = logging.getLogger(__name__)


@dataclass
class Read:
    """What one attempt to read a list came to."""

    job_list: JobList
    additions: list[Addition] = field(default_factory=list)
    boards_added: list[Source] = field(default_factory=list)
    rows: job_lists.Applied | None = None
    error: str = ""

    def in_words(self) -> str:
        if self.error:
            return f"{self.job_list} could not be read, so nothing was added or removed. {self.error}"
        return f"Read {self.job_list}. {self.job_list.outcome}"


def list_url(written: str) -> str:
    url = read_url(written) if text(written) else ""
    if found := GITHUB.fullmatch(url):
        repository, kind, path = found.groups()
        path = path if kind in ("blob", "raw") else f"{path or 'HEAD'}/README.md"
        return f"https://raw.githubusercontent.com/{repository}/{path}"
    return url.partition("#")[0]


def followed() -> list[JobList]:
    return list(JobList.objects.exclude(next_read_at=None).order_by("name"))


def find_list(words: str) -> JobList:
    """A followed list, by its name or its address."""
    lists = JobList.objects.exclude(next_read_at=None)
    found = lists.filter(name=text(words)).first() or ("." in words and lists.filter(url=list_url(words)).first())
    if not found:
        raise Refusal(f"{text(words)!r} is not followed.", command="follow list")
    return found


def free_name(url: str) -> str:
    parts = urlsplit(url)
    is_on_github = parts.hostname == "raw.githubusercontent.com"
    stem = job_lists.list_name(
        "/".join(parts.path.split("/")[1:3]) if is_on_github else f"{parts.hostname}{parts.path}"
    )
    names = (stem if number == 1 and stem != JobList.BY_HAND_NAME else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not JobList.objects.filter(name=name).exists())


def follow(url: str, by: str, boards: Signing | None = None, rows: Signing | None = None, level: str = "") -> JobList:
    """Start to follow a list, or give one its approvals anew. What is not given stays as it is. Nothing is fetched."""
    url = list_url(url)
    if not url:
        raise Refusal("Give the address of the list.")
    with transaction.atomic():
        listing.lock_lists()
        now = timezone.now()
        job_list = JobList.objects.filter(url=url).first()
        job_list = job_list or JobList(name=free_name(url), kind=JobList.Kind.FOLLOWED, url=url)
        if not job_list.is_followed:
            job_list.followed_by = by
            job_list.followed_at = now
        # Whoever asked reads it at once. The scheduler steps in only if they do not.
        job_list.next_read_at = now + FIRST_READ_WITHIN
        job_list.level = level or job_list.level
        if boards:
            job_list.board_approval = msgspec.to_builtins(boards)
        if rows:
            job_list.row_approval = msgspec.to_builtins(rows)
        job_list.save()
        if rows:
            listing.permit(set(job_list.jobs.values_list("source", flat=True)), rows, until=rows.at + rows.term)
    return job_list


def unfollow(job_list: JobList, by: str) -> str:
    """Its approvals end, and its own rows leave. The boards that it added stay."""
    with transaction.atomic():
        listing.lock_lists()
        job_list.refresh_from_db()
        job_list.next_read_at = job_list.board_approval = job_list.row_approval = None
        job_list.error = ""
        job_list.row_keys = []  # If it is followed again, that is a first reading.
        job_list.save()
        jobs = list(job_list.jobs.current(timezone.now()))
        source_ids = job_lists.drop_jobs(jobs, "", by)
    update_postings(source_ids)
    boards = counted(job_list.boards.count(), "board that it added stays", "boards that it added stay")
    return f"{job_list} is no longer followed. {boards}, and {len(jobs):,} of its own rows closed."


def standing(stored: object, now: datetime) -> Signing | None:
    """An approval stands for as long as a policy decision would."""
    approval = msgspec.convert(stored, Signing) if stored else None
    return approval if approval and approval.at + approval.term > now else None


def terms_in_words(job_list: JobList, now: datetime) -> list[str]:
    """What the operator has permitted for this list."""
    boards = standing(job_list.board_approval, now)
    rows = standing(job_list.row_approval, now)
    return [
        f"New boards are approved {until(boards)}" if boards else "New boards wait for an operator's approval.",
        f"Its own rows are published {until(rows)}" if rows else "Its own rows are not published.",
    ]


def until(approval: Signing) -> str:
    return f"until {approval.at + approval.term:%Y-%m-%d} ({approval.by}: {approval.reason})."


def signed_now(approval: Signing, job_list: JobList, now: datetime) -> Signing:
    reason = f"{approval.reason} (Standing approval of {approval.at:%Y-%m-%d} for the list {job_list}.)"
    return replace(approval, reason=reason, at=now)


def make_due(job_list: JobList) -> None:
    JobList.objects.filter(pk=job_list.pk).exclude(next_read_at=None).update(next_read_at=timezone.now())


def read_due_lists(*, leeway: timedelta = timedelta(0)) -> list[Read]:
    """Each is claimed by moving its time on, so two schedulers do not both read it."""
    reads = []
    now = timezone.now()
    for job_list in JobList.objects.filter(next_read_at__lte=now + leeway).order_by("pk") if fetching_is_on() else ():
        unclaimed = JobList.objects.filter(pk=job_list.pk, next_read_at=job_list.next_read_at)
        if unclaimed.update(next_read_at=timezone.now() + RETRY_AFTER):
            reads.append(read_list(job_list))
    return reads


def read_list(job_list: JobList, discovery_seconds: float = DISCOVERY_SECONDS) -> Read:
    """Fetch it now. A list that cannot be read changes nothing, and is tried again in a few hours."""
    still_followed = JobList.objects.filter(pk=job_list.pk).exclude(next_read_at=None)

    def permit() -> None:
        if not still_followed.exists():
            raise Refusal("It is no longer followed.")

    still_followed.update(next_read_at=timezone.now() + RETRY_AFTER)
    try:
        content = fetch_list(job_list.url, permit)
        read = take_in(job_list, content)
    except Refusal as refusal:
        error = str(refusal)
    except (OperationalError, InterfaceError):
        raise
    except Exception as fault:  # One list's odd content must not stop the others, or the scans.
        log.exception("Reading %s hit an internal error", job_list)
        error = f"Ladder hit an internal error ({type(fault).__name__})."
    else:
        discover_boards(read, content, discovery_seconds)
        return read
    still_followed.update(error=text(error))
    return Read(job_list, error=text(error))


def take_in(job_list: JobList, content: bytes) -> Read:
    try:
        entries = read_source_list(io.BytesIO(content))
    except Refusal as refusal:
        raise Refusal(f"It is not a listings.json, a CSV or a README with a table of postings. {refusal}") from None
    rows, rows_problem = rows_in(content) if job_list.row_approval else ([], "")
    with transaction.atomic():
        listing.lock_lists()
        now = timezone.now()
        job_list.refresh_from_db()
        if not job_list.is_followed:
            raise Refusal("It is no longer followed.")
        read = Read(job_list)
        words = [add_boards(read, entries, now), rows_problem]
        if rows and (approval := standing(job_list.row_approval, now)):
            read.rows = publish_rows(job_list, rows, signed_now(approval, job_list, now))
            words.append(read.rows.in_words())
        job_list.next_read_at = now + READ_EVERY
        job_lists.note_reading(job_list, " ".join(filter(None, words)), now)
    if read.rows:
        update_postings(read.rows.changed_source_ids)
        renew_sightings(ListedJob.objects.filter(job_list=job_list), now)
    return read


def discover_boards(read: Read, content: bytes, seconds: float) -> None:
    """Under a standing approval, find the boards that its rows lead to and do not name."""
    job_list = read.job_list
    now = timezone.now()
    approval = standing(job_list.board_approval, now)
    if not approval:
        return
    sites = list_discovery.fronting_sites(read.additions)
    if rows := list_discovery.rows_with_ids(read.additions):
        closed_urls = {row.url for row in rows_in(content)[0] if row.is_closed}
        sites += list_discovery.sites_with_ids(rows, closed_urls, now)
    if not sites:
        return
    found = list_discovery.discover_sites(sites, signed_now(approval, job_list, now), seconds)
    read.boards_added += found.boards
    job_list.boards.add(*found.boards)
    job_list.outcome = f"{job_list.outcome} {found.in_words()}"
    job_list.save(update_fields=["outcome"])
    if found.sites_left:
        still_followed = JobList.objects.filter(pk=job_list.pk).exclude(next_read_at=None)
        still_followed.update(next_read_at=timezone.now() + GO_ON_AFTER)


def rows_in(content: bytes) -> tuple[list[JobRow], str]:
    """A list that has no titles still names boards."""
    try:
        return read_job_list(io.BytesIO(content), Columns()), ""
    except Refusal as refusal:
        return [], f"Its own rows could not be read, and none was removed. {refusal}"


def add_boards(read: Read, entries: list[Entry], now: datetime) -> str:
    """The standing approval covers only boards that this list added. Others wait for whoever added them."""
    job_list = read.job_list
    additions = read.additions = add_sources(entries, now)
    if all(addition.result == Result.UNREADABLE for addition in additions):
        raise Refusal(f"None of its rows has a web address. {additions[0].problem}")
    read.boards_added = [one.source for one in additions if one.source and one.result == Result.ADDED]
    job_list.boards.add(*read.boards_added)
    undecided = list(job_list.boards.filter(decisions=None))
    covered = []
    if approval := standing(job_list.board_approval, now):
        private = waiting_for_own_decision(undecided)
        covered = [source.pk for source in undecided if source.pk not in private]
        decide_policy(covered, policy.approve_undecided, signed_now(approval, job_list, now))
    named = {addition.source for addition in additions if addition.source}
    words = [f"It names {counted(len(named), 'board')}: {len(read.boards_added):,} new, {len(covered):,} approved now."]
    if waiting := len(undecided) - len(covered):
        words.append(f"{counted(waiting, 'board waits', 'boards wait')} for an operator's approval.")
    if no_board := sum(addition.source is None for addition in additions):
        words.append(f"{counted(no_board, 'row names', 'rows name')} no board by address.")
    return " ".join(words)


def publish_rows(job_list: JobList, rows: list[JobRow], approval: Signing) -> job_lists.Applied:
    reading = job_lists.ListReading(job_list, rows, leave_to=cache(partial(speaks_for_itself, now=approval.at)))
    reading.work_out(believe=False)
    decide_policy(list(reading.applied.source_ids), policy.approve_undecided, approval)
    return reading.write(by="")


def speaks_for_itself(board: Source, now: datetime) -> bool:
    """We publish this board's jobs from the board, or somebody has decided that we do not publish them at all."""
    if not board.is_enabled or board.restriction == "revoked":
        return True
    if board.restriction == "unapproved":
        return bool(private_word(board.token))
    never_worked = board.is_failing and not board.has_sightings
    return not (never_worked and board.may("publish", now))
