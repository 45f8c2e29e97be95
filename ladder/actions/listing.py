"""What adding, editing and importing listed jobs share: their sources, their permission and the record of a change."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import count

import msgspec

from ladder.actions.on_sources import decide_policy
from sources import policy
from sources.adapters import recognise
from sources.adapters.listed import LIST, JobDetails
from sources.adapters.types import Board
from sources.db import bulk
from sources.digests import digest
from sources.facts.addresses import letters_of
from sources.locks import lock_name
from sources.models import Company, JobList, ListChange, ListedJob, Source
from sources.registry import Companies, board_key, identity_of, known_sources, store
from sources.source_list.jobs import job_key

# What undoing a change puts back.
UNDONE_COLUMNS = ("source_id", "given", "board", "origin", "state", "listed_at", "ends_at", "is_edited", "is_held")


def lock_lists() -> None:
    """Every change of listed jobs starts here. It may add companies, so it shares the lock of adding boards."""
    lock_name("add_sources")


def board_at(url: str) -> Board | None:
    with suppress(ValueError):
        return recognise(url)
    return None


class ListSources:
    """Gives the source of one list that a job belongs to, and makes it if it is the first at its company."""

    def __init__(self, job_list: JobList, urls: Iterable[str], now: datetime) -> None:
        self.job_list = job_list
        self.now = now
        self.boards = {url: board for url in urls if (board := board_at(url))}
        self.known = known_sources(self.boards.values())
        self.companies = Companies()
        own = Source.objects.filter(vendor=LIST, key__endswith=f"@{job_list.name}").order_by("-pk")
        self.by_company = {source.company_id: source for source in own}
        self.taken = {source.key for source in own}  # One may have been put under another company.

    def board_source(self, url: str) -> Source | None:
        """Our source for the board at this address."""
        return self.known.get(identity_of(self.boards[url])) if url in self.boards else None

    def board_key(self, url: str) -> str:
        return board_key(identity_of(self.boards[url])) if url in self.boards else ""

    def source_for(self, details: JobDetails) -> Source:
        company = self.company_for(details)
        if company.pk not in self.by_company:
            self.add_sources([company])
        return self.by_company[company.pk]

    def add_sources(self, companies: Iterable[Company]) -> None:
        """Make the source of each company that has none."""
        new = {}
        for company in dict.fromkeys(companies):
            if company.pk not in self.by_company:
                board = self.free_board(company)
                self.taken.add(identity_of(board)[1])
                new[identity_of(board)] = board, company
        self.by_company |= {source.company_id: source for source in store(new, self.now).values()}

    def company_for(self, details: JobDetails) -> Company:
        """That of its board if we have that, because only one company's postings merge."""
        if board := self.board_source(details.url):
            return self.by_id[board.company_id]
        # "C++ Labs" and "C Labs" have the same letters, so the name as it is spelt goes first.
        company = self.companies.by_name.get(details.company.casefold()) or self.by_letters.get(
            letters_of(details.company)
        )
        if company is None:
            company = self.companies.named(details.company, Board(LIST, ""))
            company.save()
            self.by_letters[letters_of(details.company)] = company
        return company

    @cached_property
    def by_id(self) -> dict[int, Company]:
        return {row.pk: company for row, company in self.companies.stored}

    @cached_property
    def by_letters(self) -> dict[str, Company]:
        return {letters_of(row.name): company for row, company in self.companies.stored}

    def free_board(self, company: Company) -> Board:
        stems = (company.slug if number == 1 else f"{company.slug}-{number}" for number in count(1))
        boards = (Board(LIST, f"{stem}@{self.job_list.name}") for stem in stems)
        return next(board for board in boards if identity_of(board)[1] not in self.taken)


def new_key(details: JobDetails, taken: Collection[str]) -> str:
    """The same job gets the same id in any database, so a restore can keep it hidden."""
    keys = (f"j{digest(job_key(details), attempt) % 10**15:015}" for attempt in count())
    return next(key for key in keys if key not in taken)


def permit(source_ids: Collection[int], approval: policy.Signing, *, until: datetime) -> None:
    """Approve these list sources. It renews a permission that would lapse before `until`, and lifts no revocation."""
    needed_until = min(approval.at + approval.term, until)
    lapsing = Source.objects.filter(pk__any=source_ids, publish_until__lt=needed_until)
    decide_policy(list(lapsing.values_list("pk", flat=True)), policy.renew, approval)
    decide_policy(list(source_ids), policy.approve_undecided, approval)


def unpublished(source_ids: Collection[int], now: datetime) -> list[Source]:
    """Those whose jobs wait for an operator."""
    sources = Source.objects.filter(pk__any=source_ids).order_by("key")
    return [source for source in sources if not (source.is_enabled and source.may("publish", now))]


def columns_of(job: ListedJob) -> dict[str, object]:
    return {name: getattr(job, name) for name in UNDONE_COLUMNS}


def save_jobs(jobs: Sequence[ListedJob], by: str, now: datetime) -> None:
    for job in jobs:
        job.is_pending = True
        job.changed_at = now
        job.changed_by = by
    bulk.update(ListedJob, [bulk.row_of(job) for job in jobs if job.pk])
    bulk.create([job for job in jobs if not job.pk])


def record_change(
    jobs: Sequence[ListedJob], before: dict[int, dict[str, object]], summary: str, by: str, note: str, now: datetime
) -> ListChange:
    stored = msgspec.json.decode(msgspec.json.encode(before))
    change = ListChange.objects.create(
        job_list=jobs[0].job_list, summary=summary, note=note, by=by, at=now, before=stored
    )
    change.jobs.add(*jobs)
    return change
