"""Trying a board before it is added: what its first scan would come to, and what that would publish."""

import time
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import msgspec
from django.utils import timezone

from jobs.merger import JobMerger
from jobs.observations import Observation
from ladder.actions.board_search import BoardSearch
from ladder.actions.discovery import NothingToRead, look
from ladder.actions.discovery_by_id import not_found
from ladder.actions.discovery_scan import GENERIC
from scans.claim import require_fetching, require_mode, stored_mode
from scans.reading import Reading
from scans.trial import MemoryRecorder, TrialWalk, walk_once
from sources.adapters import ADAPTERS, LeftOut, UnreadableUrl, UnsupportedUrl, read_address, recognise
from sources.adapters.posting_ids import posting_id_in
from sources.adapters.types import Board, BrokenResponse, Posting, Row
from sources.errors import Refusal
from sources.facts.level import EARLY_CAREER
from sources.facts.summary import Facts
from sources.models import Company, Source
from sources.plurals import counted
from sources.registry import identity_of

UNSTORED = 0  # No row has this id.
SEARCH = "discovery"  # What a request is for, if it only looked for the board.


@dataclass(frozen=True)
class TriedJob:
    posting_id: str
    facts: Facts
    has_description: bool
    apply_to: str


@dataclass(frozen=True)
class Trial:
    board: Board
    walk: TrialWalk
    jobs: list[TriedJob]  # The early-career ones first.
    left_out: int  # Postings that were seen and would not be listed.


def try_source(url: str, vendor: str = "", seconds: float | None = None) -> Trial:
    """It stores no source, scan or job. Like any walk, it keeps to the vendor's pace and to robots.txt."""
    board = board_at(url, vendor)
    require_fetching()
    for marked in stored_mode():
        require_mode(marked.mode)
    searched = []
    if board is None:
        started = time.monotonic()
        recorder = MemoryRecorder(stand_in_for(recognise(url, GENERIC)), seconds)
        board = discovered_board(recorder)
        searched = [replace(exchange, purpose=SEARCH) for exchange in recorder.exchanges]
        seconds = seconds and seconds - (time.monotonic() - started)
    walk = walk_once(stand_in_for(board), seconds)
    walk = replace(walk, exchanges=[*searched, *walk.exchanges])
    if walk.reading is None:
        return Trial(board, walk, [], 0)
    now = timezone.now()
    found = [job_of(row, walk.reading, now) for row in walk.reading.listed.values()]
    jobs = sorted(filter(None, found), key=lambda job: job.facts.level not in EARLY_CAREER)
    return Trial(board, walk, jobs, len(found) - len(jobs))


def board_at(url: str, vendor: str) -> Board | None:
    """None if only discovery can tell."""
    try:
        return recognise(url, vendor)
    except (UnreadableUrl, LeftOut) as error:
        raise Refusal(str(error)) from None
    except UnsupportedUrl as error:
        if vendor:
            raise Refusal(str(error)) from None
    board_at(url, GENERIC)  # Refuses an address that is too long to stand for a page.
    return None


def discovered_board(recorder: MemoryRecorder) -> Board:
    """The board that adding the recorder's page with discovery would lead to."""
    page = recorder.scan.source.board
    url = ADAPTERS[GENERIC].careers_url(page)
    if posting := posting_id_in(read_address(url)):
        search = BoardSearch(recorder)
        if board := search.board_holding(posting, search.candidates(url, posting, company="")):
            return board
        raise Refusal(not_found(posting, search.ruled_out, search.troubles))
    try:
        return look(recorder) or page
    except NothingToRead as error:
        raise Refusal(str(error)) from None
    except (BrokenResponse, ValueError) as error:
        raise Refusal(f"The page could not be read. {error}") from None


def stand_in_for(board: Board) -> Source:
    """A new source for the board. If it is known already, the decisions about fetching it still hold."""
    vendor, key = identity_of(board)
    source = Source(pk=UNSTORED, company=Company(pk=UNSTORED), vendor=vendor, token=board.token, host=board.host)
    if known := Source.objects.filter(vendor=vendor, key=key).first():
        if known.restriction == "revoked":
            approve = f"policy approve {known.argument} --reason TEXT"
            raise Refusal(f"Permission to fetch {known} was revoked, so it must be approved again.", command=approve)
        source.ignore_robots_until = known.ignore_robots_until
    return source


def job_of(row: Row, reading: Reading, now: datetime) -> TriedJob | None:
    detail = reading.details.get(row.id)
    postings = (reading.posting(row) if row.title else None, detail.posting if detail else None)
    observation = observation_of(*postings, ref=row.ref, now=now)
    if not observation.posting.title:
        return None
    facts = JobMerger([observation], {}).facts
    if not facts.title or not facts.vacancy:
        return None
    return TriedJob(row.id, facts, bool(observation.description), observation.posting.url)


def observation_of(row: Posting | None, detail: Posting | None, *, ref: str, now: datetime) -> Observation:
    description = (detail and detail.description) or (row and row.description) or None
    return Observation(
        occurrence_id=UNSTORED,
        source_id=UNSTORED,
        company_id=UNSTORED,
        company_slug="",
        company_name="",
        active=True,
        first_seen_at=now,
        backfill=True,
        row_id=1,
        row=fields_of(row),
        detail_id=2,  # A detail is read after its row, and so overwrites it.
        detail=fields_of(detail),
        description_id=None,
        description_digest=None,
        description=description,
        ref=ref,
    )


def fields_of(posting: Posting | None) -> dict[str, Any] | None:
    return msgspec.to_builtins(posting) if posting else None


def outcome_in_words(trial: Trial) -> str:
    verdict = trial.walk.verdict
    state = f"{verdict.state} ({verdict.reason.replace('_', ' ')})" if verdict.reason else verdict.state
    sentences = [f"{trial.board.name}: {state}, after {counted(len(trial.walk.exchanges), 'request')}."]
    sentences.append(verdict.message)
    early = sum(job.facts.level in EARLY_CAREER for job in trial.jobs)
    if trial.jobs:
        sentences.append(f"It would publish {counted(len(trial.jobs), 'job')}, {early} of them early-career.")
    else:
        sentences.append("It would publish nothing.")
    if trial.left_out:
        sentences.append(f"Left out, with no title read yet or as no vacancy: {counted(trial.left_out, 'posting')}.")
    if trial.walk.reading and trial.walk.ran_out_of_time:
        sentences.append("Time ran out before every description was read. A scan would read more.")
    return " ".join([*filter(None, sentences), "Nothing was stored."])
